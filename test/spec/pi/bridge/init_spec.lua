local agents = require("pivi.pi.agents")
local bridge = require("pivi.pi.bridge")
local operations = require("pivi.app.operations")
local spec = require("support.spec")

local names = vim.fn.sort(vim.tbl_keys(operations))

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

---Connects with a token of that role, claims to be a working agent, and asks for each operation.
local function ask_for_everything(role)
  local ran = {}
  for name, operation in pairs(operations) do
    operation.run = function()
      table.insert(ran, name)
      return "done"
    end
  end
  bridge.serve(operations)
  local grant = vim.json.decode(bridge.admit(agents[role], role, {}).PIVI_BRIDGE)
  local answers = ""
  local pipe = vim.uv.new_pipe()
  pipe:connect(grant.socket, function()
    pipe:read_start(function(_, chunk)
      answers = answers .. (chunk or "")
    end)
    pipe:write(vim.json.encode({ token = grant.token, role = "work" }) .. "\n")
    for id, name in ipairs(names) do
      pipe:write(vim.json.encode({ id = id, operation = name, args = { path = "a.txt" } }) .. "\n")
    end
  end)
  spec.wait_until(function()
    return count(answers, "\n") - count(answers, '"begun"') == #names
  end, "an answer to each request")
  pipe:close()
  bridge.close()
  table.sort(ran)
  return ran, answers
end

spec.it("runs only what reads for a help token, and all for a working one", function()
  local ran, answers = ask_for_everything("help")
  spec.equal(ran, { "is_unsaved", "nvim_buffers", "nvim_diagnostics", "nvim_help", "read", "unsaved_texts" })
  spec.equal(count(answers, "The help agent is read%-only"), #names - #ran, "the refusals")
  spec.equal((ask_for_everything("work")), names)
end)
