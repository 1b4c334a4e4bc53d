package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// AddExample is AddExtension for an example in Pi's package, which is loaded from where it is installed.
func (w *World) AddExample(name string) error {
	dir := filepath.Join(w.config.Tools.PiPackage, "examples", "extensions")
	for _, file := range []string{name + ".ts", name} {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil && filepath.IsLocal(name) {
			return w.AddExtension(filepath.Join(dir, file))
		}
	}
	return fmt.Errorf("there is no example extension %q: name one in %s", name, dir)
}

// commandList is the data of a response to get_commands.
type commandList struct {
	Commands []struct {
		Name       string
		SourceInfo struct{ Scope string }
	}
}

// usersOwn leaves out what a project or a flag brought, and the numbers that Pi adds to equal names.
func (l commandList) usersOwn() (names []string) {
	for _, command := range l.Commands {
		if command.SourceInfo.Scope == "user" {
			names = append(names, strings.TrimRight(command.Name, ":0123456789"))
		}
	}
	return names
}

// UserCommands asks a Pi with no editor for the commands, skills and templates of the user's own configuration.
func (w *World) UserCommands(ctx context.Context) ([]string, error) {
	if w.direct == nil {
		if err := w.startDirect(); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, w.config.Timeout)
	defer cancel()
	data, err := w.direct.client.Call(ctx, "get_commands", nil)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, w.direct.child(w).Stderr())
	}
	var list commandList
	err = json.Unmarshal(data, &list)
	return list.usersOwn(), err
}

// MissingCommands returns those of the user's commands that no response to get_commands has listed.
// If nobody has asked, none is missing.
func (w *World) MissingCommands(wanted []string) []string {
	missing, asked := slices.Clone(wanted), false
	for _, pi := range w.Pis() {
		for _, record := range pi.Records() {
			var response struct {
				Command string
				Data    commandList
			}
			if record.Type != "response" || json.Unmarshal(record.Line, &response) != nil || response.Command != "get_commands" {
				continue
			}
			listed := response.Data.usersOwn()
			missing, asked = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(listed, name) }), true
		}
	}
	if !asked {
		return nil
	}
	return missing
}
