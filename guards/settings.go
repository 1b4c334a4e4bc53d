package guards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pivi/harness"
)

// settings finds a change to Pi's global settings, the sandbox's or the user's own.
type settings struct{}

func (settings) Kind() string { return "settings" }

func (settings) Check(remains *harness.Remains) []string {
	var details []string
	for _, file := range remains.Settings {
		if cause := cmp.Or(file.Before.Unreadable, file.After.Unreadable); cause != "" {
			details = append(details, "cannot tell whether the settings changed: "+cause)
		} else if file.Before != file.After {
			details = append(details, fmt.Sprintf("%s changed: it was %s, and is %s", file.Path, describe(file.Before), describe(file.After)))
		}
	}
	return details
}

// describe leaves the content out: reports get shared, and the user's settings are private.
func describe(state harness.FileState) string {
	if !state.Exists {
		return "absent"
	}
	return fmt.Sprintf("%d bytes with SHA-256 %.4x", len(state.Content), sha256.Sum256([]byte(state.Content)))
}

// Inject touches only the sandbox's file, and leaves it valid.
func (settings) Inject(_ context.Context, world *harness.World) error {
	path := filepath.Join(world.AgentDir(), "settings.json")
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		content = []byte("{}")
	} else if err != nil {
		return err
	}
	return os.WriteFile(path, append(content, '\n'), 0o644)
}
