package dist

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pivi/npm"
	"pivi/tools/dist/pack"
)

// Each script of testdata runs in a folder of its own inside the project.
func TestScripts(t *testing.T) {
	p := installed(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata", WorkdirRoot: p.dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, p.env...)
			env.Setenv("VERSION", npm.Version())
			env.Setenv("PROJECT", p.dir)
			env.Setenv("PLATFORM", pack.Here.String())
			env.Setenv("OUTSIDE", t.TempDir())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE PROGRAM ARGS... wants that exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				err := ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					code, err = exit.ExitCode(), nil
				}
				ts.Check(err)
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}
