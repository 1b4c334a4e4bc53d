package sandbox

import (
	"cmp"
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

// Settings watches Pi's global settings files.
type Settings struct {
	// files are the sandbox's, and then the user's.
	files      []SettingsFile
	userConfig bool
}

func watchSettings(agentDir string, userConfig bool) *Settings {
	s := &Settings{userConfig: userConfig}
	for i, dir := range []string{agentDir, userAgentDir()} {
		path := filepath.Join(dir, "settings.json")
		s.files = append(s.files, SettingsFile{Path: path, Before: readState(path), Private: i > 0, Expected: map[string]any{}})
	}
	return s
}

func (s *Settings) own() *SettingsFile { return &s.files[0] }

// Files returns each file as it was at the start, and as it is now.
func (s *Settings) Files() (files []SettingsFile) {
	for _, file := range s.files {
		file.After = readState(file.Path)
		if info, err := os.Stat(file.Path); err == nil {
			file.Modified = info.ModTime()
		}
		files = append(files, file)
	}
	return files
}

// ExpectChange checks that a setting has changed to one of these values, of which nil means that it
// has gone. That change is then no fault.
func (s *Settings) ExpectChange(name string, values ...any) error {
	file := s.own()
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
}

// Set writes the sandbox's global settings, and makes them the state that must last.
func (s *Settings) Set(content string) error {
	file := s.own()
	if s.userConfig {
		return errors.New("a run with the user's own configuration cannot change Pi's settings")
	}
	if readState(file.Path) != file.Before {
		return errors.New("something has already changed Pi's settings: give them before Pi starts")
	}
	file.Before = FileState{Exists: true, Content: content}
	return os.WriteFile(file.Path, []byte(content), 0o644)
}
