-- `:checkhealth pivi`
local assumptions = require("pivi.pi.assumptions")
local config = require("pivi.base.config")
local explain = require("pivi.pi.explain")
local models = require("pivi.pi.models")
local status = require("pivi.session.status")

local M = {}

local OLDEST_PI = "1.10.0"
local TIMEOUT_MS = 20000

local health = vim.health

local function check_editor()
  health.start("Neovim")
  if vim.fn.has("nvim-0.11") == 1 then
    health.ok("Neovim " .. tostring(vim.version()))
  else
    health.error("pivi needs Neovim 0.11 or newer")
  end
  if not pcall(vim.treesitter.get_string_parser, "", "markdown_inline") then
    health.error("The markdown_inline parser that comes with Neovim is missing")
  end
  if vim.fn.executable("git") == 0 then
    health.warn("git is not on PATH, so what a command does to files cannot be shown, reviewed or rewound")
  end
  local _, no_clipboard = require("pivi.features.attach.clipboard").tools()
  if no_clipboard then
    health.info("Clipboard: " .. no_clipboard)
  end
end

---@return boolean valid
local function check_options()
  health.start("Options")
  local problems = config.problems()
  for _, problem in ipairs(problems) do
    health.error(problem)
  end
  for _, unknown in ipairs(config.unknown()) do
    health.warn(unknown, "See :help pivi-options")
  end
  if #problems == 0 then
    health.ok("The options are valid")
  end
  return #problems == 0
end

---@param arguments string[]
---@param input? string
---@return string? stdout nil after an error has been reported
---@return string? stderr
local function run_pi(arguments, input)
  local command = vim.list_extend(config.command(), arguments)
  local started, process = pcall(vim.system, command, { stdin = input })
  if not started then
    health.error(explain.no_spawn(tostring(process):match("E%u+")))
    return nil
  end
  local result = process:wait(TIMEOUT_MS)
  if not result or result.code ~= 0 then
    local exit = result and { code = result.code, signal = result.signal }
      or { code = 0, signal = 0, reason = "no answer in time" }
    health.error(explain.failed_start(exit, result and result.stderr or ""))
    return nil
  end
  return result.stdout, result.stderr
end

---@param printed string
local function check_version(printed)
  local version = vim.version.parse(printed:match("%d+%.%d+%.%d+") or "")
  if not version then
    health.warn("Pi did not say which version it is", "Check that vim.g.pivi_command starts Pi")
  elseif vim.version.lt(version, OLDEST_PI) then
    health.warn(
      ("Pi %s is older than %s, the oldest that pivi is tested with"):format(version, OLDEST_PI),
      explain.INSTALL
    )
  else
    health.ok("Pi " .. tostring(version))
  end
end

---@param answers table<string, table>
local function check_model(answers)
  if not (answers.get_state and answers.get_available_models) then
    return
  end
  local model = models.name(answers.get_state.model)
  -- A model id that Pi does not list works too, if its provider has a login.
  local logged_in = model
    and vim.iter(answers.get_available_models.models):any(function(available)
      return available.provider == answers.get_state.model.provider
    end)
  if logged_in then
    health.ok("Pi starts, with the model " .. model)
  else
    health.error(model and explain.NO_LOGIN or explain.NO_MODEL)
  end
end

---@param broken string[]
local function report_assumptions(broken)
  for _, assumption in ipairs(broken) do
    health.warn(("pivi assumes that %s, which is not so with this Pi"):format(assumption), "Update pivi and Pi")
  end
  if #broken == 0 then
    health.ok("Pi's flags, answers and file tools are as pivi assumes")
  end
end

local function check_running_pi()
  local fixed = { "--mode", "rpc", "--no-session", "--extension", assumptions.EXTENSION }
  local printed = run_pi(vim.list_extend(config.arguments(), fixed), assumptions.commands())
  local help = printed and run_pi({ "--help" })
  if not (printed and help) then
    return
  end
  local records = {}
  local answers = {}
  for line in printed:gmatch("[^\n]+") do
    local record = require("pivi.pi.framing").parse(line)
    records[#records + 1] = record
    if record and record.command and record.success then
      answers[record.command] = record.data
    end
  end
  check_model(answers)
  local broken = assumptions.broken_flags(help)
  vim.list_extend(broken, assumptions.broken_answers(answers))
  report_assumptions(vim.list_extend(broken, assumptions.broken_inside(records)))
end

local function check_pi()
  health.start("Pi")
  local printed, logged = run_pi({ "--version" })
  if not printed then
    return
  end
  -- An old Pi prints it to standard error.
  check_version(printed .. logged)
  check_running_pi()
  if vim.fn.executable("rg") == 0 then
    health.info("ripgrep (rg) is not on PATH; Pi downloads its own for the grep tool unless it is offline")
  end
end

local function check_sessions()
  health.start("Sessions")
  local registry = package.loaded["pivi.session.registry"]
  for _, session in ipairs(registry and registry.all() or {}) do
    local child = session.last_child
    local log = child and explain.log_tail(child.log) or ""
    health.info(("%s: %s%s"):format(session.label, status.of(session).state, log ~= "" and "\n" .. log or ""))
  end
  local failures = require("pivi.base.failures").list()
  for _, failure in ipairs(vim.list_slice(failures, 1, 10)) do
    health.error(("%s, in %s: %s"):format(failure.child, failure.handler, failure.error), "This is a bug in pivi")
  end
  if #failures == 0 then
    health.ok("No handler has failed")
  end
end

function M.check()
  check_editor()
  if check_options() then
    check_pi()
  end
  check_sessions()
end

return M
