-- Holds doc/pivi.txt to the commands, keys, options, highlight groups and functions that exist.
local app_keys = require("pivi.app.keys")
local commands = require("pivi.app.commands")
local files = require("support.files")
local highlights = require("pivi.ui.highlights")
local history_keys = require("pivi.features.history.keys")
local inline = require("pivi.features.inline")
local options = require("pivi.base.options")
local overview_keys = require("pivi.features.overview.keys")
local paste_key = require("pivi.app.paste_key")
local pivi = require("pivi")
local prior_keys = require("pivi.features.prior.keys")
local review_keys = require("pivi.features.review.keys")
local spec = require("support.spec")

local help = files.read(spec.repository .. "/doc/pivi.txt")

local function key_lists()
  local lists = vim.list_extend(vim.tbl_values(history_keys), { overview_keys, prior_keys })
  for _, sets in ipairs({ app_keys.sets, review_keys, { inline.keys, { keys = { paste_key.key } } } }) do
    for _, set in pairs(sets) do
      table.insert(lists, set.keys)
    end
  end
  return lists
end

---The tag that each thing needs, and words that must stand in the help.
local function what_users_can_name()
  local wanted = { ["*PiviStatus*"] = true, ["*<Plug>(pivi-edit)*"] = true }
  for name, subcommand in pairs(commands.subcommands) do
    local usage = ("%sPi %s %s"):format(subcommand.range and ":[range]" or ":", name, subcommand.argument or "")
    wanted[("*:Pi-%s*"):format(name)] = true
    wanted[vim.trim(usage)] = true
  end
  for _, list in ipairs(key_lists()) do
    for _, key in ipairs(list) do
      wanted[("*<Plug>(pivi-%s)*"):format(key.name)] = true
      for lhs in pairs(key.keys) do
        wanted["\n" .. lhs .. "\t"] = true
      end
    end
  end
  for _, option in ipairs(options) do
    wanted[("*g:pivi_%s*"):format(option.name)] = true
  end
  for tag, named in pairs({ ["*hl-%s*"] = highlights.links, ["*pivi.%s()*"] = pivi }) do
    for name in pairs(named) do
      wanted[tag:format(name)] = true
    end
  end
  return wanted
end

spec.it("covers all that a user can name", function()
  local missing = vim.tbl_filter(function(words)
    return not help:find(words, 1, true)
  end, vim.tbl_keys(what_users_can_name()))
  spec.equal(missing, {})
end)

spec.it("describes nothing else", function()
  local wanted = what_users_can_name()
  for _, start in ipairs({ ":Pi%-[%w_]", "<Plug>", "g:", "hl%-", "pivi%.[%w_]+%(" }) do
    for tag in help:gmatch("%*" .. start .. "%S*%*") do
      spec.truthy(wanted[tag], tag .. " exists")
    end
  end
end)

spec.it("has no link that leads nowhere", function()
  vim.fn.mkdir("copy/doc", "p")
  files.write("copy/doc/pivi.txt", help)
  vim.cmd.helptags("copy/doc")
  local tags = {}
  for _, file in ipairs({ "copy/doc/tags", vim.env.VIMRUNTIME .. "/doc/tags" }) do
    for line in io.lines(file) do
      tags[line:match("^[^\t]+")] = true
    end
  end
  for tag in help:gmatch("|(%S-)|") do
    spec.truthy(tags[tag], tag .. " is a tag")
  end
end)
