package plugin

import (
	"context"
	"testing"
	"time"

	"pivi/test/luatest"
)

// backgroundPrelude gives each case a log, a job that writes to it, and a way to let work run.
const backgroundPrelude = `
local scheduler, log = require("pivi.base.scheduler"), {}
vim.notify = function() end
local function note(word) log[#log + 1] = tostring(word) end
local function job(name) return scheduler.job("test", name, function() note(name) end) end
local function await(done) assert(vim.wait(20000, done, 1), "still waiting after: " .. table.concat(log, " ")) end
local function rest() await(function() return not scheduler.busy() end) end
`

type backgroundCase struct{ code, want string }

// playBackground runs each case in an editor of its own, until its log is as wanted and no work is left.
func playBackground(t *testing.T, prelude string, cases map[string]backgroundCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			nvim := luatest.Start(t)
			nvim.Exec(t, nil, backgroundPrelude+prelude+c.code+"\n_G.outcome = function() rest() return table.concat(log, ' ') end")
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			// Each call lets the editor's main loop turn, which a case's keys may need.
			for got := "?"; got != c.want; nvim.Exec(t, &got, "return outcome()") {
				if ctx.Err() != nil {
					t.Fatalf("the log is %q, want %q", got, c.want)
				}
			}
		})
	}
}

func TestScheduler(t *testing.T) {
	playBackground(t, "", map[string]backgroundCase{
		"joins requests":                 {`local a = job("a") a:request() a:request_paced() a:request() note("asked")`, "asked a"},
		"drops cancelled work":           {`local a, b = job("a"), job("b") a:request() b:request() a:cancel()`, "b"},
		"takes a request after a cancel": {`local a = job("a") a:request() a:cancel() a:request()`, "a"},
		"drops work that is cancelled while it runs": {`
			local a
			a = scheduler.job("test", "a", function() note("a") a:cancel() return #log < 3 end)
			a:request()`, "a"},
		"takes turns with long work": {`
			scheduler.job("test", "a", function() note("a") return #log < 3 end):request()
			job("b"):request()`, "a b a"},
		"keeps a failure and goes on": {`
			scheduler.job("child", "bad", function() error("broke", 0) end):request()
			job("b"):request()
			rest()
			local failure = require("pivi").failures()[1]
			note(failure.child) note(failure.handler) note(failure.error:match("%a+"))`, "b child bad broke"},
		"waits out textlock": {`
			vim.keymap.set("n", "x", function() job("a"):request() rest() note("locked") return "" end, { expr = true })
			vim.api.nvim_input("x")`, "locked a"},
		"waits out the command-line window": {`
			vim.keymap.set("n", "x", function() job("a"):request() rest() note(vim.fn.getcmdwintype()) end)
			vim.api.nvim_input("q:x:q<CR>")`, ": a"},
		"goes on when that window closes with no event": {`
			vim.o.eventignore = "CmdwinLeave"
			vim.keymap.set("n", "x", function() job("a"):request() rest() note(vim.fn.getcmdwintype()) end)
			vim.api.nvim_input("q:x:q<CR>")`, ": a"},
	})
}

// The children here are shell commands that misbehave as a process can, and stand for no Pi.
const childPrelude = `
local function spawn(script)
	return assert(require("pivi.pi.transport").spawn({
		command = { "sh", "-c", script }, cwd = ".", label = "child",
		on_record = function(record) note(assert(record.type ~= "bad" and record.type)) end,
		on_exit = function(exit) note(exit.reason or "exit " .. exit.code) end,
	}))
end
local function ask(child, name)
	child:request({ type = name }, function(response) note(name .. (response.exited and " lost" or " answered")) end)
end
`

func TestTransport(t *testing.T) {
	playBackground(t, childPrelude, map[string]backgroundCase{
		"ends a child whose record is past the limit": {`
			require("pivi.pi.framing").MAX_RECORD_BYTES = 2 ^ 20
			ask(spawn([[echo '{"type":"first"}'; exec cat /dev/zero]]), "a")`, "first it sent a record of more than 1 MB a lost"},
		"fails open requests in order when the child dies": {`
			local child = spawn([[read a; read b; read c; echo "$b" | sed 's/"b"/"response"/'; printf '{"type":"cu'; exit 3]])
			ask(child, "a") ask(child, "b") ask(child, "c")`, "b answered exit 3 a lost c lost"},
		"fails a request to a child that is already dead": {`
			local child = spawn("exit 3")
			await(function() return log[1] end)
			ask(child, "a") note("asked")`, "exit 3 asked a lost"},
		"goes on after a handler fails": {`
			spawn([[echo '{"type":"bad"}'; echo '{"type":"good"}']])
			await(function() return log[2] end)
			note(require("pivi").failures()[1].handler)`, "good exit 0 bad"},
		"reads nothing after a stop, and fails its requests once the child is gone": {`
			local child = spawn([[echo '{"type":"late"}'; exec cat]])
			ask(child, "a")
			child:stop(function() note("gone") ask(child, "b") end)`, "gone a lost b lost"},
		"keeps whole characters in its log": {`
			local child = spawn([[printf %s "]] .. ("日"):rep(6000) .. [[" >&2]])
			await(function() return log[1] end)
			note(child.log:sub(1, 3))`, "exit 0 日"},
	})
}
