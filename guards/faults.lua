-- Causes the fault that the chunk's argument names.

---@type table<string, fun()>
local faults = {}

function faults.leak()
  vim.fn.jobstart({ "sleep", "600" }, { detach = true })
end

function faults.cleanup()
  vim.api.nvim_create_autocmd("VimLeavePre", {
    callback = function()
      vim.uv.sleep(600 * 1000)
    end,
  })
end

function faults.picker()
  rawset(vim.ui, "select", function() end)
end

function faults.handler()
  vim.schedule(function()
    error("a handler threw on purpose")
  end)
end

faults[...]()
