package piwatch

import (
	"encoding/json"
	"slices"
	"strings"
)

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

// UserCommands names the commands, skills and templates of the user's own configuration, in the data
// of a response to get_commands.
func UserCommands(data []byte) ([]string, error) {
	var list commandList
	err := json.Unmarshal(data, &list)
	return list.usersOwn(), err
}

// MissingCommands returns those of the user's commands that no response to get_commands has listed.
// If nobody has asked, none is missing.
func (w *Watcher) MissingCommands(wanted []string) []string {
	missing := slices.Clone(wanted)
	asked := false
	for _, pi := range w.All() {
		for _, record := range pi.Records() {
			var response struct {
				Command string
				Data    commandList
			}
			if record.Type != "response" || json.Unmarshal(record.Line, &response) != nil || response.Command != "get_commands" {
				continue
			}
			listed := response.Data.usersOwn()
			missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(listed, name) })
			asked = true
		}
	}
	if !asked {
		return nil
	}
	return missing
}
