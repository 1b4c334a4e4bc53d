-- The schema of the options. `just options` writes their help and their type from it.

---@class pivi.Option
---@field name string as `setup()` takes it; its variable is `vim.g.pivi_NAME`
---@field kind pivi.OptionKind
---@field default any
---@field if_wrong? any what a wrong value counts as, where the default would drop a safeguard
---@field help string
---@field example? any

---@class pivi.OptionKind
---@field type string in LuaCATS
---@field expected string
---@field valid fun(value: any): boolean

local ASKABLE = { "bash", "nvim_lua" }

---@param value any
---@param allowed? string[]
---@return boolean
local function is_words(value, allowed)
  return vim.islist(value)
    and vim.iter(value):all(function(word)
      return type(word) == "string" and (not allowed or vim.list_contains(allowed, word))
    end)
end

---@param least integer
---@return pivi.OptionKind
local function milliseconds(least)
  return {
    type = "number",
    expected = "a number of milliseconds",
    valid = function(value)
      return type(value) == "number" and value >= least and value < 2 ^ 30
    end,
  }
end

---@type pivi.OptionKind
local SWITCH = {
  type = "boolean",
  expected = "true or false",
  valid = function(value)
    return type(value) == "boolean" or value == 0 or value == 1
  end,
}

---@type pivi.Option[]
return {
  {
    name = "command",
    kind = {
      type = "string|string[]",
      expected = "a program's name or a list of strings",
      valid = function(value)
        return (type(value) == "string" and value ~= "") or (is_words(value) and #value > 0)
      end,
    },
    default = "pi",
    help = "The program that starts Pi: a name, a path, or a list of a program and its first arguments.",
  },
  {
    name = "arguments",
    kind = { type = "string[]", expected = "a list of strings", valid = is_words },
    default = {},
    help = [[More arguments for every Pi, on top of your own Pi configuration. `--continue`, `--session` and
      `--session-id` choose the first session only. Pi's `grep` tool is on unless a tool list here or in Pi's
      settings leaves it out.]],
    example = { "--thinking", "high" },
  },
  {
    name = "review",
    kind = SWITCH,
    default = false,
    if_wrong = true,
    help = "With `true` each change waits for you; see |pivi-review|.",
  },
  {
    name = "ask_before",
    kind = {
      type = '("bash"|"nvim_lua")[]',
      expected = 'a list of "bash" and "nvim_lua"',
      valid = function(value)
        return is_words(value, ASKABLE)
      end,
    },
    default = {},
    if_wrong = ASKABLE,
    help = [[The tools that ask before each call: "bash", "nvim_lua" or both. You can run the call, refuse it, or say
      why not; cancelling refuses.]],
    example = ASKABLE,
  },
  {
    name = "previews",
    kind = SWITCH,
    default = true,
    help = "With `false` a call that has ended is one line until you open its fold.",
  },
  {
    name = "start_insert",
    kind = SWITCH,
    default = true,
    help = "With `false` the prompt opens in Normal mode.",
  },
  {
    name = "bridge_timeout",
    kind = milliseconds(1),
    default = 10000,
    help = [[The milliseconds that a tool waits for the editor, as when a prompt blocks it. A call that has expired
      never runs later, and a save that has begun takes its time. Read when Pi starts.]],
  },
  {
    name = "lsp_timeout",
    kind = milliseconds(0),
    default = 2000,
    help = [[The most milliseconds that an edit's result waits for a server that is sure to answer; see
      |pivi-lsp-errors|. Before the edit, such a server gets up to half as long to tell of the old errors. 0 turns the
      check off. At most |g:pivi_bridge_timeout|.]],
  },
}
