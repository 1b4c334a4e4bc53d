package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/settings"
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
	// Modified is when the file was last written.
	Modified time.Time
	// Private is true of the user's own, whose content must not be shown.
	Private bool
	// Expected has the value of each setting that a step has seen change, by its name. It is nil for one that has gone.
	Expected map[string]any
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
	for i, dir := range []string{w.AgentDir(), userAgentDir()} {
		path := filepath.Join(dir, "settings.json")
		w.settings = append(w.settings, SettingsFile{Path: path, Before: readState(path), Private: i > 0, Expected: map[string]any{}})
	}
}

func (w *World) settingsAtTheEnd() (files []SettingsFile) {
	for _, file := range w.settings {
		file.After = readState(file.Path)
		if info, err := os.Stat(file.Path); err == nil {
			file.Modified = info.ModTime()
		}
		files = append(files, file)
	}
	return files
}

// ExpectSetting waits for a setting to change to one of these values, of which nil means that it has
// gone. That change is then no fault.
func (w *World) ExpectSetting(ctx context.Context, name string, values ...any) error {
	file := w.settings[0]
	return w.Wait(ctx, func(context.Context) error {
		before, known := file.Expected[name]
		if !known {
			start, _ := settings.Parse(file.Before.Content) // Of a broken file, Pi reads nothing either.
			before = start.Get(name)
		}
		now, err := settings.Parse(readState(file.Path).Content)
		value := now.Get(name)
		switch {
		case err != nil:
			return err
		case reflect.DeepEqual(value, before) || !slices.ContainsFunc(values, func(wanted any) bool { return reflect.DeepEqual(value, wanted) }):
			return fmt.Errorf("expected the setting %q to change to %s\nseen: it was %s, and is %s",
				name, settings.Show(values[0]), settings.Show(before), settings.Show(value))
		}
		file.Expected[name] = value
		return nil
	})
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
