// Package formats_test opens the files that earlier releases wrote, with today's programs. README.md lists them.
package formats_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pivi/test/luatest"
	"pivi/test/needs"
)

// programs is the folder of pivi-e2e and pi-tui-replay.
var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "pivi-formats-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", programs, "pivi/cmd/pivi-e2e", "pivi/cmd/pi-tui-replay").CombinedOutput()
})

// shell runs the programs in one folder.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func shellIn(t *testing.T, dir string) shell {
	t.Helper()
	luatest.DependOn(t, "cmd", "internal", "harness", "guards", "steps", "report", "replay", "plugin", "lua", "companion")
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return shell{t: t, dir: dir, env: append(os.Environ(), "PATH="+programs+string(os.PathListSeparator)+os.Getenv("PATH"))}
}

// shellInCopy works in a copy of a folder of testdata.
func shellInCopy(t *testing.T, folder string) shell {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))))
	return shellIn(t, dir)
}

// run returns all that the program printed, which must exit with this code.
func (s shell) run(code int, program string, arguments ...string) string {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), filepath.Join(programs, program), arguments...)
	command.Dir = s.dir
	command.Env = s.env
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || command.ProcessState.ExitCode() != code {
		s.t.Fatalf("%s %q: %v, want the exit code %d\n%s", program, arguments, err, code, output)
	}
	return string(output)
}

func (s shell) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	must(s.t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode[Value any](t *testing.T, text string) (value Value) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func wantTexts(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}

// wantWhole checks that decoded JSON has every value of an older one, at the same place. It may have new fields.
func wantWhole(t *testing.T, place string, old, now any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			wantWhole(t, place+"."+name, value, fields[name])
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			t.Errorf("%s has %d items, and had %d", place, len(items), len(old))
			return
		}
		for i := range old {
			wantWhole(t, fmt.Sprintf("%s[%d]", place, i), old[i], items[i])
		}
	default:
		if now != old {
			t.Errorf("%s is %#v, and was %#v", place, now, old)
		}
	}
}

func TestWhatThePluginStoredOpensWhole(t *testing.T) {
	needs.Pi(t)
	shellIn(t, ".").run(0, "pivi-e2e", "--plugin", "../..", "--steps", "steps.lua", "--out", t.TempDir(), "plugin.feature")
}
