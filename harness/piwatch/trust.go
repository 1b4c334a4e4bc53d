package piwatch

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// SetTrust stores the user's decision on the project, as Pi's /trust does.
func (w *Watcher) SetTrust(trusted bool) error {
	if w.config.UserConfig {
		return errors.New("a run with the user's own configuration cannot store a decision on trust")
	}
	if len(w.Alive()) > 0 {
		return errors.New("a Pi is already running, and has settled the project's trust: put this step before Pi starts")
	}
	decisions, _ := json.Marshal(map[string]bool{w.config.Sandbox.Project(): trusted}) // It always encodes.
	return os.WriteFile(filepath.Join(w.config.Sandbox.AgentDir(), "trust.json"), decisions, 0o644)
}

// untrusted reports whether a Pi has left out the project's own files, or waits to be told what to do with them.
func (w *Watcher) untrusted() bool {
	last := map[int]entry{}
	for _, session := range w.log.entries("session") {
		last[session.Pid] = session
	}
	for _, session := range last {
		if session.Untrusted {
			return true
		}
	}
	return false
}

// settlesTrust reports whether that Pi has found files that need trust, and has yet to start its session.
func (w *Watcher) settlesTrust(pid int) bool {
	sessions := slices.DeleteFunc(slices.Clone(w.log.entries("session")), func(each entry) bool { return each.Pid != pid })
	return len(sessions) == 1 && sessions[0].Untrusted
}
