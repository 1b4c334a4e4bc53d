-- The least that a Pi plugin can be: it keeps what Pi sends, and shows the deltas.
local client = { text = "", responses = {} }
-- selene: allow(global_usage)
rawset(_G, "client", client)

local function handle(line)
  local ok, record = pcall(vim.json.decode, line)
  if not ok then
    client.noise = (client.noise or "") .. line
  elseif record.type == "response" then
    client.responses[record.command] = record
  elseif record.type == "message_end" then
    client.message = record.message
  elseif record.type == "message_update" and record.assistantMessageEvent.delta then
    client.text = client.text .. record.assistantMessageEvent.delta
    vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(client.text, "\n"))
  end
end

function client.start(arguments, options)
  local partial = ""
  options = vim.tbl_extend("force", options or {}, { stdin = true })
  function options.stdout(_, data)
    local lines = vim.split(partial .. (data or ""), "\n")
    partial = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule_wrap(handle)(line)
    end
  end
  client.pi = vim.system(vim.list_extend({ vim.fn.exepath("pi"), "--mode", "rpc" }, arguments or {}), options)
end

function client.send(command)
  client.pi:write(vim.json.encode(command) .. "\n")
end

vim.api.nvim_create_user_command("Ask", function(command)
  if not client.pi then
    client.start()
  end
  client.send({ type = "prompt", message = command.args })
end, { nargs = 1 })
