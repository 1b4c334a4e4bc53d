local background = require("support.background")
local catalog = require("pivi.session.stored.catalog")
local files = require("support.files")
local spec = require("support.spec")

local PROMPT = '{"type":"message","message":{"role":"user","content":"A prompt"}}\n'
local NAME = '{"type":"session_info","name":"A name"}\n'

local function titles()
  local found
  catalog.list(vim.fn.getcwd(), function(list)
    found = vim.tbl_map(function(stored)
      return stored.name or stored.prompt
    end, list)
  end)
  background.wait_until_idle()
  return found
end

-- The newest file uses up what the first list searches, so of the others only the two ends are read.
spec.it("lists a large store from its files' ends, and then whole", function()
  vim.env.PI_CODING_AGENT_SESSION_DIR = vim.fn.getcwd()
  local megabyte = ('{"type":"custom","data":"%s"}\n'):format(("x"):rep(996)):rep(1024)
  for age, body in ipairs({
    PROMPT .. megabyte:rep(30) .. NAME .. megabyte:rep(33),
    PROMPT .. megabyte .. NAME,
    PROMPT .. megabyte .. NAME .. megabyte,
  }) do
    local path = age .. ".jsonl"
    files.write(path, ('{"type":"session","id":"s%d"}\n'):format(age) .. body)
    assert(vim.uv.fs_utime(path, 1000 - age, 1000 - age))
  end
  spec.equal(titles(), { "A name", "A name", "A prompt" })
  spec.equal(titles(), { "A name", "A name", "A name" })
end)
