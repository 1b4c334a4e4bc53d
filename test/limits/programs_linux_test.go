package limits

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pivi/test/needs"
	"pivi/test/program"
)

// binary is a real program, built without the race detector.
type binary string

func build(t *testing.T, name string) binary {
	t.Helper()
	return binary(program.Build(t, name, "-race=false"))
}

// addressCap is for RLIMIT_AS, since Linux lets a Go heap outgrow RLIMIT_DATA inside the addresses that it has reserved.
// Go reserves about 1,200 MiB as it starts.
const addressCap = 2000 * mebibyte

// nodeCap is for RLIMIT_DATA where Node runs, which takes nearly all of memoryCap as it starts.
const nodeCap = 2 * memoryCap

// run runs the program under the cap, with folder as its working folder and its HOME.
func (p binary) run(t *testing.T, folder string, args ...string) (output string, code int) {
	t.Helper()
	tools := needs.Pi(t)
	limits := fmt.Sprintf("ulimit -d %d && ulimit -v %d", memoryCap/1024, addressCap/1024)
	if slices.Contains(args, "frame.ts") { // That module runs, and Node inherits the limits.
		limits = fmt.Sprintf("ulimit -d %d", nodeCap/1024)
	}
	capped := limits + ` && exec "$0" "$@"`
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-c", capped, string(p)}, args...)...)
	command.Dir = folder
	command.Env = []string{
		"HOME=" + folder, "PATH=" + filepath.Dir(tools.Node) + ":" + os.Getenv("PATH"), "TEST_TELEMETRY_DIR=" + os.DevNull,
		"PIVI_E2E_CACHE=" + tools.Cache, "PIVI_E2E_NVIM=" + tools.Nvim, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"),
		"GOMAXPROCS=2", "MALLOC_ARENA_MAX=1", // Each thread would reserve more.
	}
	printed, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(t, err)
	}
	return string(printed), command.ProcessState.ExitCode()
}

type (
	files   map[string]file
	refusal struct {
		files files
		args  []string
		want  string
	}
)

func (p binary) refuses(t *testing.T, wantCode int, refusals map[string]refusal) {
	t.Helper()
	for name, refusal := range refusals {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for path, content := range refusal.files {
				content.write(t, filepath.Join(folder, path))
			}
			output, code := p.run(t, folder, refusal.args...)
			if wantIn(t, output, refusal.want); code != wantCode {
				t.Errorf("the exit code is %d, want %d", code, wantCode)
			}
		})
	}
}

// multiplying is an outline in which each column stands for ten of the next.
func multiplying(columns int) string {
	var header, row strings.Builder
	for column := range columns {
		fmt.Fprintf(&header, " %d |", column)
		row.WriteString(strings.Repeat(fmt.Sprintf("<%d>", column+1), 10) + "|")
	}
	return "Feature: F\nScenario Outline: S\nWhen I type \"<0>\"\nExamples:\n|" + header.String() + "\n|" + row.String() + "\n"
}

func TestTheRunnerRefuses(t *testing.T) {
	t.Parallel()
	const (
		step     = "When I type \"a\"\n"
		scenario = "Feature: F\nScenario: S\n" + step
	)
	feature := func(text, want string) refusal {
		return refusal{files{"a.feature": {start: text}}, []string{"a.feature"}, want}
	}
	sound := file{start: scenario}
	report := file{start: `{"format":1}`}
	merge := []string{"matrix", "out"}
	build(t, "pivi-e2e").refuses(t, 2, map[string]refusal{
		"a large feature":   {files{"a.feature": {size: huge}}, []string{"a.feature"}, "a.feature is larger than the limit of 4 MiB"},
		"an endless one":    {nil, []string{"/dev/zero"}, "/dev/zero is larger than the limit of 4 MiB"},
		"a long line":       feature(scenario+strings.Repeat("a", mebibyte), "a.feature:4: a line may have up to 64 KB"),
		"many columns":      feature(multiplying(101), "a.feature:6: examples may have up to 100 columns"),
		"cells in cells":    feature(multiplying(12), "a.feature:6: with backgrounds and example rows filled in, a file may have up to 64 MiB"),
		"rows times steps":  feature(scenario+strings.Repeat(step, 9000)+"Examples:\n"+strings.Repeat("|a|\n", 9000), "up to 200000 scenarios, steps"),
		"a long background": feature("Feature: F\nBackground:\n"+strings.Repeat(step, 9000)+strings.Repeat("Scenario: S\n"+step, 9000), "up to 200000"),
		"deep tags":         {files{"a.feature": sound}, []string{"a.feature", "--tags", strings.Repeat("(", 100_000)}, "it has more than 10000 words"},
		"large steps": {
			files{"a.feature": sound, "a.lua": {size: huge}},
			[]string{"a.feature", "--steps", "a.lua"},
			"a.lua is larger than the limit of 4 MiB",
		},
		"deep steps": {
			files{"a.feature": sound, "a.lua": {start: "return " + strings.Repeat("{", mebibyte)}},
			[]string{"a.feature", "--steps", "a.lua"},
			"too many syntax levels",
		},
		"a large report": {files{"out/report.json": {size: huge}}, merge, "report.json is larger than the limit of 256 MiB"},
		"a deep report":  {files{"out/report.json": {start: nested(mebibyte)}}, merge, "exceeded max depth"},
		"large traces":   {files{"out/report.json": report, "out/traces.json": {size: 2 * huge}}, merge, "traces.json is larger than the limit of 1024 MiB"},
		// Within its limit a file is read whole, which the cap does not allow.
		"but the cap bites": {files{"out/report.json": report, "out/traces.json": {size: huge}}, merge, "out of memory"},
	})
}

func TestTheReplayToolRefuses(t *testing.T) {
	t.Parallel()
	actions := func(content file, want string) refusal {
		return refusal{files{"a.json": content, "a.ts": {}}, []string{"--module", "a.ts", "--actions", "a.json"}, want}
	}
	frame := func(lines, want string) refusal {
		return refusal{files{"frame.ts": {start: "export default () => ({ render: () => " + lines + " })"}}, []string{"--module", "frame.ts"}, want}
	}
	const key = `{"type":"key","key":"a"}`
	tool := build(t, "pi-tui-replay")
	tool.refuses(t, 1, map[string]refusal{
		"large actions":  actions(file{size: huge}, "it is larger than the limit of 16 MiB"),
		"deep actions":   actions(file{start: nested(mebibyte)}, "exceeded max depth"),
		"many actions":   actions(file{start: "[" + strings.Repeat(key+",", 10_000) + key + "]"}, "there are 10001 actions, and the limit is 10000"),
		"many lines":     frame(`Array(100001).fill("")`, "the frame has 100001 lines, and the limit is 100000"),
		"a large frame":  frame(`["a".repeat(9 << 20)]`, "the frame is larger than the limit of 8 MiB"),
		"many columns":   {nil, []string{"start", "--columns", "1000000000"}, "columns must be from 1 to 1000"},
		"endless output": {nil, []string{"--command", "yes"}, "8 MiB"},
	})
	for want, content := range map[string]file{"it is larger than 8 MiB": {size: huge}, "exceeded max depth": {start: nested(mebibyte)}} {
		folder := t.TempDir()
		output, _ := tool.run(t, folder, "start")
		journals, _ := filepath.Glob(filepath.Join(folder, ".pi/agent/replay-sessions/*.json"))
		if len(journals) != 1 {
			t.Fatalf("the journals are %q after:\n%s", journals, output)
		}
		content.write(t, journals[0])
		output, _ = tool.run(t, folder, "show")
		wantIn(t, output, want)
	}
}
