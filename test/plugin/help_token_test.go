package plugin

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"pivi/test/luatest"
)

// askEveryOperation connects with a token of the given role, asks for each operation, and returns those that ran.
const askEveryOperation = `
local role = ...
local operations, ran, answers = require("pivi.app.operations"), {}, ""
local names = vim.tbl_keys(operations)
for name, operation in pairs(operations) do
  operation.run = function()
    ran[#ran + 1] = name
    return "done"
  end
end
local bridge = require("pivi.pi.bridge")
bridge.serve(operations)
local grant = vim.json.decode(bridge.admit(require("pivi.pi.agents")[role], role, {}).PIVI_BRIDGE)
local pipe = vim.uv.new_pipe()
pipe:connect(grant.socket, function()
  pipe:read_start(function(_, chunk) answers = answers .. (chunk or "") end)
  pipe:write(vim.json.encode({ token = grant.token, role = "work" }) .. "\n")
  for id, name in ipairs(names) do
    pipe:write(vim.json.encode({ id = id, operation = name, args = { path = "a.txt" } }) .. "\n")
  end
end)
assert(vim.wait(20000, function() return select(2, answers:gsub("\n", "")) - select(2, answers:gsub('"begun"', "")) == #names end), answers)
pipe:close()
bridge.close()
table.sort(ran)
return { Ran = ran, Refused = select(2, answers:gsub("The help agent is read%-only", "")), All = #names }`

func TestAHelpTokenRunsOnlyWhatReads(t *testing.T) {
	var help, work struct {
		Ran          []string
		Refused, All int
	}
	nvim := luatest.Start(t)
	nvim.Exec(t, &help, askEveryOperation, "help")
	if diff := cmp.Diff([]string{"is_unsaved", "nvim_buffers", "nvim_diagnostics", "nvim_help", "read", "unsaved_texts"}, help.Ran); diff != "" {
		t.Errorf("the operations that ran for help (-want +got):\n%s", diff)
	}
	if want := help.All - len(help.Ran); help.Refused != want {
		t.Errorf("%d operations were refused as read-only, want %d", help.Refused, want)
	}
	nvim.Exec(t, &work, askEveryOperation, "work")
	if len(work.Ran) != work.All {
		t.Errorf("a working token ran only %q", work.Ran)
	}
}
