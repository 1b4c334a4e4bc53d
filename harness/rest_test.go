package harness_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
)

func TestAPiThatAnswersBeforeItsLinkIsUpIsStillStarting(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{})
	options := fmt.Sprintf(`NODE_OPTIONS="$NODE_OPTIONS --require=%s"`, testdata("late-link.cjs"))
	pi, err := w.Sandbox().Programs.Start([]string{"/bin/sh", "-c", options + " exec pi --mode rpc"}, os.DevNull)
	w.Must(err)
	w.Must(w.Wait(t.Context(), func(ctx context.Context) error {
		if err := w.AtRest(ctx, wait.Paused); err == nil || !strings.Contains(err.Error(), "has yet to connect") {
			return errors.Join(errors.New("nothing waits for the link"), err)
		}
		return nil
	}))
	w.Must(syscall.Kill(pi.Pid, syscall.SIGUSR2))
	w.Must(w.Pis().Act(t.Context(), piwatch.Action{Name: "switch the thinking level", Text: "high"}))
}

func TestALogoutIsWork(t *testing.T) {
	t.Parallel()
	w := cleanWorld(t, harness.Config{Extensions: []string{testdata("logout.ts")}})
	w.Must(w.Prompt(t.Context(), "/leave"))
	fails(t, w.AtRest(t.Context(), wait.Settled), "is still at work, in a logout")
	w.Must(os.Remove(filepath.Join(w.Sandbox().AgentDir(), "auth.json.lock")))
	w.Must(w.Idle(t.Context()))
}
