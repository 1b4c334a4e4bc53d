package limits

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"pivi/test/luatest"
	"pivi/test/needs"
)

// editor is a Neovim with pivi, under the cap. Its Pi is not, since Pi needs more than that to start.
type editor struct {
	*luatest.Nvim
	t *testing.T
}

func startEditor(t *testing.T) editor {
	t.Helper()
	nvim := luatest.Start(t)
	var pid int
	nvim.Exec(t, &pid, `
		vim.g.pivi_command, vim.env.PI_OFFLINE, Said = ..., "1", {}
		vim.notify = function(message) table.insert(Said, message) end
		return vim.uv.os_getpid()`, append([]string{"sh", "-c", `ulimit -S -d "$(ulimit -H -d)" && exec "$@"`, "sh"}, needs.Pi(t).Pi...))
	var limit unix.Rlimit
	check(t, unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &limit))
	limit.Cur = memoryCap
	check(t, unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil))
	return editor{nvim, t}
}

// says runs Lua, and wants pivi's next message to hold want, with no failure inside pivi.
func (e editor) says(want, code string, args ...any) {
	e.t.Helper()
	e.Exec(e.t, nil, code, args...)
	var said string
	e.Exec(e.t, &said, `
		vim.wait(25000, function() return #Said > 0 end, 1)
		assert(#require("pivi").failures() == 0, vim.inspect(require("pivi").failures()))
		return table.remove(Said, 1) or "nothing"`)
	wantIn(e.t, said, want)
}

func TestTheCapBitesTheEditor(t *testing.T) {
	var problem string
	startEditor(t).Exec(t, &problem, `return select(2, pcall(function(size) return ("a"):rep(size):sub(1, 9) end, ...))`, huge)
	wantIn(t, problem, "not enough memory")
}

const header = `{"type":"session","version":3,"id":"s"}` + "\n"

func TestTheEditorRefusesASessionFile(t *testing.T) {
	t.Parallel()
	const entry = "\n" + `{"type":"custom","id":"z"}` + "\n"
	for want, content := range map[string]file{
		"a.jsonl is larger than 1024 MB":                           {start: header, size: 2 * huge},
		"a.jsonl has a header of more than 64 KB":                  {start: `{"type":"session","id":"`, size: huge},
		"broken session: it has a line of more than 256 MB":        {start: header, size: huge, end: entry},
		"broken session: it has a line nested more than 1000 deep": {start: header + `{"type":"custom","id":"a","data":` + nested(1000) + "}" + entry},
	} {
		t.Run(want, func(t *testing.T) {
			e := startEditor(t)
			content.write(t, filepath.Join(e.Home, "a.jsonl"))
			e.says(want, `vim.cmd("Pi resume a.jsonl")`)
		})
	}
}

func TestASessionWithALongLineIsStillListed(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	withinLimit := `{"type":"session_info","name":"A name","data":"` + strings.Repeat("a", 100_000) + `"}` + "\n"
	file{start: header + withinLimit, size: huge}.write(t, filepath.Join(e.Home, "a.jsonl"))
	for range 2 { // The first list only glances at a large file, and reads the rest afterwards.
		e.says("A name", `
			vim.env.PI_CODING_AGENT_SESSION_DIR = vim.fn.getcwd()
			require("pivi.session.stored.catalog").list(vim.fn.getcwd(), function(list) vim.notify(list[1].name) end)
			assert(vim.wait(25000, function() return not require("pivi.base.scheduler").busy() end, 1))`)
	}
}

func TestTheEditorEndsAPiWhoseRecordIsPastALimit(t *testing.T) {
	t.Parallel()
	luatest.DependOn(t, "test/limits/testdata")
	extension, err := filepath.Abs("testdata/flood.ts")
	check(t, err)
	for flood, want := range map[string]string{"size": "it sent a record of more than 256 MB", "depth": "it sent a record nested more than 1000 deep"} {
		t.Run(flood, func(t *testing.T) {
			startEditor(t).says(want, `vim.g.pivi_arguments = ...; vim.cmd("Pi /flood " .. select(2, ...))`, []string{"-e", extension}, flood)
		})
	}
}

func TestTheBridgeDropsAMessagePastALimitAndGoesOn(t *testing.T) {
	t.Parallel()
	e := startEditor(t)
	var granted string
	e.Exec(t, &granted, `require("pivi.app"); return require("pivi.pi.bridge").admit(require("pivi.pi.agents").work, "limits", {}).PIVI_BRIDGE`)
	var grant struct{ Socket, Token string }
	check(t, json.Unmarshal([]byte(granted), &grant))
	bridge, err := new(net.Dialer).DialContext(t.Context(), "unix", grant.Socket)
	check(t, err)
	defer bridge.Close()
	send := func(format string, args ...any) {
		_, err := fmt.Fprintf(bridge, format, args...)
		check(t, err)
	}
	send(`{"token":%q}`+"\n"+`{"id":1,"args":%s}`+"\n", grant.Token, nested(1000))
	e.says("dropped a bridge message nested more than 1000 deep", "")
	// Lua keeps equal strings once, so no two pieces are alike.
	filler := strings.Repeat("a", 32<<10)
	for count := range huge / len(filler) {
		send("%d%s", count, filler)
	}
	e.says("dropped a bridge message of more than 256 MB", "")
	send("\n"+`{"id":2,"args":%s}`+"\n", nested(999))
	answer, err := bufio.NewReader(bridge).ReadString('\n')
	check(t, err)
	wantIn(t, answer, `"id":2`)
}

func TestTheEditorRefusesALargeDescriptor(t *testing.T) {
	startEditor(t).says("the descriptor has a field of more than 64 KB",
		`assert(not require("pivi").restore({ format = 1, id = ("a"):rep(64 * 1024 + 1) }))`)
}

func TestStreamingArgumentsAreReadNoDeeperThanTheLimit(t *testing.T) {
	var depth int
	startEditor(t).Exec(t, &depth, `
		local parser, depth = require("pivi.session.conversation.partial_json").new(), 0
		parser:feed(("[1,"):rep(2e7))
		local value = parser:value()
		while value[1] do
			value, depth = value[2], depth + 1
		end
		return depth`)
	if depth != 64 {
		t.Errorf("read %d levels", depth)
	}
}
