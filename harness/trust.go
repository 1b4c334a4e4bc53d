package harness

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// SetTrust stores the user's decision on the project, as Pi's /trust does.
func (w *World) SetTrust(trusted bool) error {
	if w.config.UserConfig {
		return errors.New("a run with the user's own configuration cannot store a decision on trust")
	}
	if slices.ContainsFunc(w.Pis(), (*Pi).Alive) {
		return errors.New("a Pi is already running, and has settled the project's trust: put this step before Pi starts")
	}
	decisions, _ := json.Marshal(map[string]bool{w.Project(): trusted}) // It always encodes.
	return os.WriteFile(filepath.Join(w.AgentDir(), "trust.json"), decisions, 0o644)
}

// distrusted reports whether a Pi has left out the project's own files, or waits to be told what to do with them.
func (w *World) distrusted() bool {
	last := map[int]sighting{}
	for _, session := range w.witness.sightings("session") {
		last[session.Pid] = session
	}
	for _, session := range last {
		if session.Untrusted {
			return true
		}
	}
	return false
}
