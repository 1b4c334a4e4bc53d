package dist

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pivi/report"
)

// stuck has a command that calls the test.
const stuck = `import { connect } from "node:net";
export default (pi) => pi.registerCommand("ready", { handler: async () => void connect(READY).unref() });`

func TestAnInterruptedRunIsTakenDownBeforeTheLauncherEnds(t *testing.T) {
	for name, interrupt := range map[string]func(launcher int) error{
		"Ctrl-C":  func(launcher int) error { return syscall.Kill(-launcher, syscall.SIGINT) },
		"SIGTERM": func(launcher int) error { return syscall.Kill(launcher, syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			p := installed(t)
			launcher := filepath.Join(p.dir, "node_modules/.bin/pivi-e2e")
			p.dir = t.TempDir()
			ready := filepath.Join(scratch, "ready")
			listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: ready})
			must(t, err)
			defer listener.Close()
			must(t, os.WriteFile(filepath.Join(p.dir, "stuck.ts"), []byte(strings.Replace(stuck, "READY", strconv.Quote(ready), 1)), 0o600))
			must(t, os.WriteFile(filepath.Join(p.dir, "a.feature"), []byte(`Feature: Stuck
				Scenario: stuck
					Given the model holds its next reply
					And the model replies "Never."
					When Pi is prompted with "Hi"
					And the model is holding
					And Pi is prompted with "/ready"
					Then the file "never" exists`), 0o600))

			run := p.command(t, "env", launcher, "--extension", "stuck.ts", "--timeout", "1m", "a.feature")
			run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			// With no pipe to drain, Wait returns as soon as the launcher ends.
			log, err := os.Create(filepath.Join(p.dir, "log"))
			must(t, err)
			defer log.Close()
			run.Stdout, run.Stderr = log, log
			defer func() {
				printed, _ := os.ReadFile(log.Name())
				t.Logf("%s", printed)
			}()
			must(t, run.Start())
			must(t, listener.SetDeadline(time.Now().Add(time.Minute)))
			pi, err := listener.Accept()
			must(t, err)
			defer pi.Close()
			must(t, interrupt(run.Process.Pid))
			_ = run.Wait() // The state says how it ended.

			var result report.Result
			saved, err := os.ReadFile(filepath.Join(p.dir, ".pivi-e2e/report.json"))
			must(t, err)
			must(t, json.Unmarshal(saved, &result))
			if run.ProcessState.ExitCode() != 130 || !result.Interrupted || len(result.Violations) > 0 {
				t.Errorf("%v, with %+v", run.ProcessState, result)
			}
			if rerun := result.Scenarios[0].Rerun; !strings.HasPrefix(rerun, "npx pivi-e2e --") {
				t.Errorf("the rerun command is %s", rerun)
			}
		})
	}
}

func TestTheLauncherPassesOnInputAndDiesOfTheProgramsSignal(t *testing.T) {
	run := installed(t).command(t, "env", "node_modules/.bin/pi-tui-replay", "--command", `read signal; kill -s "$signal" $PPID`)
	run.Stdin = strings.NewReader("KILL\n")
	if output, err := run.CombinedOutput(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("got %v, want the signal\n%s", err, output)
	}
}
