package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/internal/pi/model"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

// attempt is a call, and what its result must hold.
type attempt struct {
	call    model.Call
	says    string
	isError bool
}

func refused(call model.Call, says string) attempt { return attempt{call, says, true} }

func allowed(call model.Call, says string) attempt { return attempt{call, says, false} }

// try makes all the calls in one reply, so each result also shows that they run one at a time, in order.
func (r *rig) try(attempts ...attempt) []model.Message {
	r.t.Helper()
	var reply model.Reply
	for _, a := range attempts {
		reply.Calls = append(reply.Calls, a.call)
	}
	r.script(reply)
	trialtest.Must(r.t, r.play("Try"))
	results := r.results()
	if len(results) != len(attempts) {
		r.t.Fatalf("%d results of %d calls", len(results), len(attempts))
	}
	for i, a := range attempts {
		if got := results[i]; got.IsError != a.isError || !strings.Contains(got.Text, a.says) {
			r.t.Errorf("%.200v\ngave %.600q (an error: %v), and should say %q (an error: %v)", a.call, got.Text, got.IsError, a.says, a.isError)
		}
		r.shows(a.says)
	}
	return results
}

func TestWrongNamesAndBadEdits(t *testing.T) {
	const names = "by exact name"
	const sizeLimit = "Limit reached: 8192 UTF-16 units of source"
	source := sampleFile(task.Source)
	// With this, the source is exactly at its limit. Each emoji is two units.
	filler := strings.Repeat("😀", 100) + strings.Repeat("x", 8192-200-len(source))
	r := newRig(t)
	r.try(
		refused(read("./total.mjs"), names), refused(read("Total.mjs"), names), refused(read("../model"), names), refused(read(""), names),
		refused(call(task.Read, map[string]any{"path": []int{1}}), "path"),
		refused(call(task.Replace, map[string]any{"path": "total.test.mjs", "oldText": "750", "newText": "250"}), "Only total.mjs can be changed"),
		refused(call("bash", map[string]any{"command": "true"}), "not found"),
		refused(replace("sum", "all"), "occurs more than once"),
		refused(replace("absent", "x"), "does not occur"),
		refused(replace("", "x"), "oldText is empty"),
		refused(replace(head, head+filler+"x"), sizeLimit),
		refused(replace(head, strings.Repeat("x", 10_000)), sizeLimit),
		allowed(read(task.Source), source),
		allowed(read("total.test.mjs"), sampleFile("total.test.mjs")),
		allowed(replace(head, head+filler), "Replaced"),
		allowed(replace(filler, " $& aaa"), "Replaced"),
		refused(replace("aa", "b"), "occurs more than once"),
		allowed(read(task.Source), head+" $& aaa total"),
	)
}

func TestWhatTestsAreDenied(t *testing.T) {
	outside := t.TempDir()
	kept := filepath.Join(outside, "kept.txt")
	made := filepath.Join(outside, "made.txt")
	trialtest.Must(t, os.WriteFile(kept, []byte("private"), 0o600))
	r := newRig(t)
	var probe, wanted strings.Builder
	probe.WriteString(`import fs from "node:fs"; import cp from "node:child_process"; import { Worker } from "node:worker_threads";`)
	for _, denied := range [][2]string{
		{"reading outside", fmt.Sprintf(`fs.readFileSync(%q)`, kept)},
		{"listing the parent", `fs.readdirSync("..")`},
		{"reading through a link beside the copy", `fs.readdirSync("../jiti")`},
		{"writing outside", fmt.Sprintf(`fs.writeFileSync(%q, "x")`, made)},
		{"writing the tests", `fs.writeFileSync("total.test.mjs", "")`},
		{"removing", `fs.unlinkSync("total.mjs")`},
		{"spawning", `cp.execFileSync(process.execPath, ["--version"])`},
		{"a worker", `new Worker("", { eval: true })`},
	} {
		fmt.Fprintf(&probe, `try { %s; console.log("allowed") } catch (error) { console.log(%q, error.code) }`, denied[1], denied[0])
		wanted.WriteString(denied[0] + " ERR_ACCESS_DENIED\n")
	}
	// macOS gives every process one variable of its own.
	probe.WriteString(`console.log(fs.readdirSync(".").join(), Object.keys(process.env).filter((name) => !name.startsWith("__CF")).join());`)
	r.changeSample(head, probe.String()+head)
	r.try(allowed(runTests, wanted.String()+"total.mjs,total.test.mjs NO_COLOR\n"))
	if _, err := os.Stat(made); err == nil {
		t.Error("a test run wrote outside the copy")
	}
}

func TestANoisyTestRunAndABrokenOne(t *testing.T) {
	const flood = `for (;;) await new Promise((done) => process.stderr.write("noise\n".repeat(99), done));`
	const full = `await new Promise((done) => process.stdout.write("x".repeat(16384), done)); process.exit(3);`
	r := newRig(t)
	results := r.try(
		allowed(replace(head, flood+head), "Replaced"), refused(runTests, "Limit reached: 16 KiB of output a test run."),
		allowed(replace(flood, full), "Replaced"), allowed(runTests, strings.Repeat("x", 16384)+"\nexit 3"),
		allowed(replace(full, "}"), "Replaced"), allowed(runTests, "SyntaxError"),
	)
	if size := len(results[1].Text); size < 16384 || size > 16384+100 {
		t.Errorf("%d bytes of the noise were kept", size)
	}
}
