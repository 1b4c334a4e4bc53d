package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pivi/test/luatest"
)

// The newest file uses up what the first list searches, so of the others only the two ends are read.
func TestALargeStoreIsListedFromItsEndsAndThenWhole(t *testing.T) {
	nvim := luatest.Start(t)
	const (
		prompt = `{"type":"message","message":{"role":"user","content":"A prompt"}}` + "\n"
		name   = `{"type":"session_info","name":"A name"}` + "\n"
	)
	megabyte := strings.Repeat(`{"type":"custom","data":"`+strings.Repeat("x", 996)+`"}`+"\n", 1024)
	for age, body := range []string{
		prompt + strings.Repeat(megabyte, 30) + name + strings.Repeat(megabyte, 33),
		prompt + megabyte + name,
		prompt + megabyte + name + megabyte,
	} {
		path, when := filepath.Join(nvim.Home, fmt.Sprintf("%d.jsonl", age)), time.Unix(int64(1000-age), 0)
		if err := os.WriteFile(path, fmt.Appendf(nil, `{"type":"session","id":"s%d"}`+"\n%s", age, body), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, when, when); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range [][]string{{"A name", "A name", "A prompt"}, {"A name", "A name", "A name"}} {
		var titles []string
		nvim.Exec(t, &titles, `
vim.env.PI_CODING_AGENT_SESSION_DIR = vim.fn.getcwd()
local titles
require("pivi.session.stored.catalog").list(vim.fn.getcwd(), function(list)
  titles = vim.tbl_map(function(stored) return stored.name or stored.prompt end, list)
end)
assert(vim.wait(25000, function() return not require("pivi.base.scheduler").busy() end))
return titles`)
		if diff := cmp.Diff(want, titles); diff != "" {
			t.Error(diff)
		}
	}
}
