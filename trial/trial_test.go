package trial

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

func TestBadFlags(t *testing.T) {
	for arguments, want := range map[string]string{
		"--port 65536":            "--port must be from 0 to 65535",
		"--port x":                `invalid argument "x"`,
		"--terminal --port 1":     "does not go with --terminal",
		"--model m":               "need --live",
		"--thinking low":          "need --live",
		"--live --model=":         "--model needs a name",
		"--live --thinking a-lot": "--thinking must be one of off, minimal",
		"--x\x1b[2Jy":             "unknown flag: --xy",
		"serve":                   `unknown command "serve"`,
	} {
		var out strings.Builder
		if code := Main(strings.Fields(arguments), nil, &out, &out); code != 2 || !strings.Contains(out.String(), want) {
			t.Errorf("%q gave %d and %q, want 2 and %q", arguments, code, &out, want)
		}
	}
}

func TestABusyPort(t *testing.T) {
	p := newProgram(t)
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	trialtest.Must(t, err)
	defer taken.Close()
	port := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	p.start("--port", port).exits(1)
	p.output.Await(t, "pi-trial: port "+port+" is in use: choose another with --port N")
}

func TestAnInterruptInMidTest(t *testing.T) {
	p := newProgram(t).start("--terminal")
	p.output.Await(t, "[ready 1/2]")
	p.setSource(endless)
	fmt.Fprintln(p.stdin, task.Repair)
	p.folder.AwaitTestRun()
	trialtest.Must(t, p.cmd.Process.Signal(os.Interrupt))
	p.exits(130)
	p.output.Await(t, "turn 1 closed", "The copy is removed.", "pi-trial: interrupted")
}
