package piwatch

import (
	"os/exec"
	"testing"

	"pivi/internal/pi/model"
)

func TestAKilledPiIsAFaultUnlessItWasSignalled(t *testing.T) {
	gone := exec.CommandContext(t.Context(), "true")
	if err := gone.Run(); err != nil {
		t.Fatal(err)
	}
	pid := gone.Process.Pid
	start := func(ends *Ends) { ends.started(pid, nil) }
	signal := func(target int) func(*Ends) { return func(ends *Ends) { ends.Signalled(target) } }
	for name, story := range map[string]struct {
		heard  []func(*Ends)
		faults int
	}{
		"no signal":                        {[]func(*Ends){start}, 1},
		"another's signal":                 {[]func(*Ends){signal(pid + 1), start}, 1},
		"its signal, after its start":      {[]func(*Ends){start, signal(pid)}, 0},
		"its signal, before its start":     {[]func(*Ends){signal(pid), start}, 0},
		"its group's signal, before start": {[]func(*Ends){signal(-pid), start}, 0},
	} {
		ends := newEnds(newMonitorLog(nil), model.NewScript(func() {}), nil, func(int) *Pi { return nil })
		ends.Watch(pid)
		for _, hear := range story.heard {
			hear(ends)
		}
		if faults := ends.Faults(); len(faults) != story.faults {
			t.Errorf("%s: the faults are %v, want %d", name, faults, story.faults)
		}
	}
}
