package toolchain

// LuaLanguageServer checks the types of the project's Lua, and is the real server of the scenarios that need one.
var LuaLanguageServer = CondaPackage{Name: "lua-language-server", Version: "3.17.1", Command: "lua-language-server"}
