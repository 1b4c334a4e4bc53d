package harness

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// FileState is a file at one moment. Equal states compare equal.
type FileState struct {
	Exists  bool
	Content string
	// Unreadable is the error, if the file could not be read.
	Unreadable string
}

// SettingsFile is one of Pi's global settings files, before and after a scenario.
type SettingsFile struct {
	Path          string
	Before, After FileState
}

func readState(path string) FileState {
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return FileState{}
	case err != nil:
		return FileState{Unreadable: err.Error()}
	}
	return FileState{Exists: true, Content: string(content)}
}

// userAgentDir is where the user's own Pi keeps its settings.
func userAgentDir() string {
	dir := cmp.Or(os.Getenv(agentDirVariable), "~/.pi/agent")
	if rest, inHome := strings.CutPrefix(dir, "~/"); inHome {
		return filepath.Join(userHome(), rest)
	}
	absolute, _ := filepath.Abs(dir)
	return absolute
}

// userHome looks where Pi does: in HOME, and then in the user database.
func userHome() string {
	if home := os.Getenv("HOME"); home != "" {
		return home
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return "/"
}

// watchSettings puts the sandbox's file first.
func (w *World) watchSettings() {
	for _, dir := range []string{w.AgentDir(), userAgentDir()} {
		path := filepath.Join(dir, "settings.json")
		w.settings = append(w.settings, SettingsFile{Path: path, Before: readState(path)})
	}
}

// SetSettings writes the sandbox's global settings, and makes them the state that must last.
func (w *World) SetSettings(content string) error {
	file := &w.settings[0]
	if w.config.UserConfig {
		return errors.New("a run with the user's own configuration cannot change Pi's settings")
	}
	if readState(file.Path) != file.Before {
		return errors.New("something has already changed Pi's settings: give them before Pi starts")
	}
	file.Before = FileState{Exists: true, Content: content}
	return os.WriteFile(file.Path, []byte(content), 0o644)
}
