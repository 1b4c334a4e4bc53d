-- Chooses one of this folder's stored sessions: in the user's picker, or on a page that searches them.
local catalog = require("pivi.session.stored.catalog")
local notify = require("pivi.base.notify")
local registry = require("pivi.session.registry")
local scheduler = require("pivi.base.scheduler")
local text = require("pivi.base.text")
local waiting = require("pivi.ui.waiting")

local M = {}

---@param query string
---@param resume fun(stored: pivi.Stored)
function M.search(query, resume)
  require("pivi.features.prior.page").open(query, resume)
end

---vim.ui.select knows no preview. snacks.nvim's picker takes these options, and others pass over them.
---@param resume fun(stored: pivi.Stored)
---@return table
local function for_snacks(resume)
  return {
    layout = { preset = vim.o.columns >= 120 and "default" or "vertical" },
    preview = function(context)
      context.preview:reset()
      context.preview:minimal()
      context.preview:wo({ wrap = true, linebreak = true, breakindent = true })
      require("pivi.features.prior.preview").fill(context.buf, context.item.item, {})
    end,
    actions = {
      pivi_search = function(picker)
        local typed = vim.trim(picker.input:get())
        picker:close()
        scheduler.outside(function()
          M.search(typed, resume)
        end)
      end,
    },
    win = { input = { keys = { ["<c-g>"] = { "pivi_search", mode = { "i", "n" }, desc = "Search what was said" } } } },
  }
end

---@param list pivi.Stored[]
---@param resume fun(stored: pivi.Stored)
---@param wait pivi.Wait
---@return nil
local function pick(list, resume, wait)
  if #list == 0 then
    return wait:finish(function()
      notify.info("this folder has no stored session")
    end)
  end
  wait:select(list, {
    prompt = "Resume a session (:Pi prior {words} searches)",
    kind = "pivi.prior",
    format_item = function(stored)
      return ("%s · %s"):format(text.fit(catalog.title(stored), 60), text.age(os.time() - stored.modified))
    end,
    snacks = for_snacks(resume),
  }, function(stored)
    if stored then
      resume(stored)
    end
  end)
end

---@param resume fun(stored: pivi.Stored)
function M.pick(resume)
  local cwd = registry.folder()
  local wait = waiting.open("Resume", "reading the sessions")
  catalog.list(cwd, function(list)
    pick(list, resume, wait)
  end)
end

return M
