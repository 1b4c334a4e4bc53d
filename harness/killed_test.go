package harness_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"pivi/harness"
	"pivi/harness/sandbox"
	"pivi/internal/proc/procs"
	"pivi/test/needs"
)

const victimVariable = "HARNESS_TEST_VICTIM"

// runVictim stands in the middle of a scenario until it is killed.
func runVictim(t *testing.T) {
	w := cleanWorld(t, harness.Config{})
	w.Model().Hold("")
	w.Reply(harness.Reply{Text: "never"})
	w.Must(w.Nvim().Run(t.Context(), "Ask go"))
	w.Must(w.Model().WaitHeld(t.Context()))
	daemon := w.Eval(`return vim.fn.jobpid(vim.fn.jobstart({ "env", "-i", "sleep", "600" }, { detach = true }))`)
	fmt.Println(w.Sandbox().Root(), w.Nvim().Pid(), w.Pis().All()[0].Pid, daemon)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestAKilledRunLeavesNoProcessAndIsSweptLater(t *testing.T) {
	if os.Getenv(victimVariable) != "" {
		runVictim(t)
		return
	}
	t.Parallel()
	live := cleanWorld(t, harness.Config{})
	live.Nvim()
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"=1")
	_, err := victim.StdinPipe()
	live.Must(err)
	output, err := victim.StdoutPipe()
	live.Must(err)
	live.Must(victim.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	live.Must(victim.Process.Kill())
	_ = victim.Wait()

	var root string
	var pids [3]int
	if _, err := fmt.Sscan(line, &root, &pids[0], &pids[1], &pids[2]); err != nil {
		t.Fatalf("the victim said %q: %v", line, err)
	}
	live.Must(live.Wait(t.Context(), func(context.Context) error {
		for _, pid := range pids {
			if procs.Alive(pid) {
				return fmt.Errorf("%d of %v is alive", pid, pids)
			}
		}
		return nil
	}))
	live.Must(sandbox.Sweep(t.Context(), needs.Pi(t)))
	// Another package's sweep may have claimed the root first, and be removing it.
	live.Must(live.Wait(t.Context(), func(context.Context) error {
		if _, err := os.Stat(root); !errors.Is(err, os.ErrNotExist) {
			return errors.New(root + " is still there")
		}
		return nil
	}))
	equal(t, live.Eval(`return vim.fn.isdirectory(...)`, live.Sandbox().Project()), any(int64(1)))
}
