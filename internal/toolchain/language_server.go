package toolchain

import (
	"context"
	"regexp"
)

// LuaLanguageServer checks the types of the project's Lua, and is the real server of the scenarios that need one.
var LuaLanguageServer = CondaPackage{Name: "lua-language-server", Version: "3.17.1", Command: "lua-language-server"}

// The scenarios quote the server's answers, so none older than the pinned one will do.
var languageServer = program{
	title: "lua-language-server", command: LuaLanguageServer.Command, banner: regexp.MustCompile(`^(\d+\.\d+\.\d+)`), minimum: "3.17",
	pinned:  LuaLanguageServer,
	formula: "lua-language-server", download: "https://luals.github.io",
}

// LanguageServer returns the lua-language-server on PATH if that is new enough, and otherwise installs one.
func (c *Cache) LanguageServer(ctx context.Context) (string, error) {
	found, err := languageServer.resolve(ctx, c)
	return found.path, err
}
