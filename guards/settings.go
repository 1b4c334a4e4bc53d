package guards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"pivi/harness"
	"pivi/harness/sandbox"
	pisettings "pivi/internal/pi/settings"
)

// firstStart is the setting that Pi's terminal writes by itself, when it starts for the first time.
const firstStart = "lastChangelogVersion"

// settings finds a change to Pi's global settings, the sandbox's or the user's own.
type settings struct{}

func (settings) Kind() string { return "settings" }

func (settings) Check(findings *harness.Findings) (found []Violation) {
	for _, file := range findings.Settings {
		if cause := cmp.Or(file.Before.Unreadable, file.After.Unreadable); cause != "" {
			found = append(found, Violation{Detail: "cannot tell whether the settings changed: " + cause})
		} else if change := unexpectedChange(file); change != "" {
			found = append(found, Violation{Detail: file.Path + " changed: " + change, At: file.Modified})
		}
	}
	return found
}

func unexpectedChange(file sandbox.SettingsFile) string {
	if file.Before == file.After {
		return ""
	}
	sizes := fmt.Sprintf("it was %s, and is %s", describe(file.Before), describe(file.After))
	if file.Private {
		return sizes
	}
	before, wasBroken := pisettings.Parse(file.Before.Content)
	after, isBroken := pisettings.Parse(file.After.Content)
	if wasBroken != nil || isBroken != nil {
		return fmt.Sprintf("it is or was no JSON object\n- %q\n+ %q", file.Before.Content, file.After.Content)
	}
	changes := pisettings.Diff(before, after)
	if len(changes) == 0 && len(file.Expected) == 0 {
		return sizes + ", with the same settings"
	}
	var lines []string
	for _, change := range changes {
		if change.Name != firstStart && !isExpected(file, after, change.Name) {
			lines = append(lines, change.String())
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "no step expects this\n" + strings.Join(lines, "\n")
}

// isExpected reports whether a step has seen the setting, or one that holds it, take the value that it ends with.
func isExpected(file sandbox.SettingsFile, after pisettings.Settings, name string) bool {
	for expected, value := range file.Expected {
		if strings.HasPrefix(name+".", expected+".") && reflect.DeepEqual(after.Get(expected), value) {
			return true
		}
	}
	return false
}

// describe leaves the content out: reports get shared, and the user's settings are private.
func describe(state sandbox.FileState) string {
	if !state.Exists {
		return "absent"
	}
	return fmt.Sprintf("%d bytes with SHA-256 %.4x", len(state.Content), sha256.Sum256([]byte(state.Content)))
}

// Inject touches only the sandbox's file, and leaves it valid.
func (settings) Inject(_ context.Context, world *harness.World) error {
	path := filepath.Join(world.Sandbox().AgentDir(), "settings.json")
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(cmp.Or(string(content), "{}")), "{"))
	if rest != "}" {
		rest = ", " + rest
	}
	return os.WriteFile(path, []byte(`{"injected": true`+rest), 0o644)
}
