package plugin

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pivi/test/luatest"
)

// surface lists what users can name: the tag that each thing needs, and words that must stand in the help.
const surface = `
local wanted = { ["*PiviStatus*"] = true, ["*<Plug>(pivi-edit)*"] = true }
for name, subcommand in pairs(require("pivi.app.commands").subcommands) do
  wanted[("*:Pi-%s*"):format(name)] = true
  wanted[vim.trim(("%sPi %s %s"):format(subcommand.range and ":[range]" or ":", name, subcommand.argument or ""))] = true
end
local lists = vim.tbl_values(require("pivi.features.history.keys"))
for _, sets in ipairs({ require("pivi.app.keys").sets, require("pivi.features.review.keys"), { require("pivi.features.inline").keys } }) do
  for _, set in pairs(sets) do
    lists[#lists + 1] = set.keys
  end
end
for _, keys in ipairs(lists) do
  for _, key in ipairs(keys) do
    wanted[("*<Plug>(pivi-%s)*"):format(key.name)] = true
    for lhs in pairs(key.keys) do
      wanted["\n" .. lhs .. "\t"] = true
    end
  end
end
for name in pairs(require("pivi.base.config").options) do
  wanted[("*g:%s*"):format(name)] = true
end
for name in pairs(require("pivi.ui.highlights").links) do
  wanted[("*hl-%s*"):format(name)] = true
end
for name in pairs(require("pivi")) do
  wanted[("*pivi.%s()*"):format(name)] = true
end
return wanted`

func readHelp(t *testing.T) string {
	t.Helper()
	help, err := os.ReadFile("../../doc/pivi.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(help)
}

func TestHelpCoversTheWholeSurfaceAndNothingElse(t *testing.T) {
	help := readHelp(t)
	var wanted map[string]bool
	luatest.Start(t).Exec(t, &wanted, surface)
	for text := range wanted {
		if !strings.Contains(help, text) {
			t.Errorf("doc/pivi.txt lacks %q", text)
		}
	}
	for _, tag := range regexp.MustCompile(`\*(:Pi-\w|<Plug>|g:|hl-|pivi\.\w+\()\S*\*`).FindAllString(help, -1) {
		if !wanted[tag] {
			t.Errorf("doc/pivi.txt describes %s, which does not exist", tag)
		}
	}
}

func TestEveryGroupInTheSourceIsDefined(t *testing.T) {
	var defined map[string]any
	nvim := luatest.Start(t)
	nvim.Exec(t, &defined, `return require("pivi.ui.highlights").links`)
	var sources []string
	nvim.Exec(t, &sources, `return vim.api.nvim_get_runtime_file("lua/pivi/**/*.lua", true)`)
	if len(sources) == 0 {
		t.Fatal("no source was found")
	}
	for _, path := range sources {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range regexp.MustCompile(`Pivi[A-Z]\w+`).FindAllString(string(source), -1) {
			if defined[group] == nil && group != "PiviStatus" {
				t.Errorf("%s uses the undefined group %s", filepath.Base(path), group)
			}
		}
	}
}

func TestEveryLinkInTheHelpLeadsSomewhere(t *testing.T) {
	var dead []string
	luatest.Start(t).Exec(t, &dead, `
local help = ...
vim.fn.mkdir("copy/doc", "p")
vim.fn.writefile(vim.split(help, "\n"), "copy/doc/pivi.txt")
vim.cmd.helptags("copy/doc")
local tags = {}
for _, file in ipairs({ "copy/doc/tags", vim.env.VIMRUNTIME .. "/doc/tags" }) do
  for line in io.lines(file) do
    tags[line:match("^[^\t]+")] = true
  end
end
return vim.iter(help:gmatch("|(%S-)|")):filter(function(tag) return not tags[tag] end):totable()`, readHelp(t))
	if len(dead) > 0 {
		t.Errorf("these links lead nowhere: %q", dead)
	}
}
