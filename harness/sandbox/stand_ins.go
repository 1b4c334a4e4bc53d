package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pivi/internal/proc/shell"
	"pivi/internal/proc/standin"
)

var programName = regexp.MustCompile(`^\w[\w.+-]{0,99}$`)

// ownPrograms are those that the harness, Pi or Neovim cannot do without.
var ownPrograms = []string{"pi", "node", "nvim", "rg", "sh", "bash", "lua-language-server"}

// CheckStandIn says why no stand-in can have this name.
func CheckStandIn(name string) error {
	if !programName.MatchString(name) {
		return fmt.Errorf("%.200q is no name for a program: give one word of up to 100 letters, digits and _.+-, with no folder", name)
	}
	// On macOS, letter case makes no other file.
	if slices.Contains(ownPrograms, strings.ToLower(name)) {
		return fmt.Errorf("the program %q must stay the real one, as must all of %s", name, strings.Join(ownPrograms, ", "))
	}
	return nil
}

// StandIns returns the stand-in programs, which come first on the sandbox's PATH. From its first call on,
// note is told of what they do.
func (s *Sandbox) StandIns(note func(text string)) (*standin.Set, error) {
	if s.standIns != nil {
		return s.standIns, nil
	}
	set, listener, err := standin.NewSet(s.Join("bin"), func(call standin.Call, answer standin.Answer) {
		text := fmt.Sprintf("%s\nexit code %d: %s", call, answer.Code, answer.Text)
		if call.Input != "" {
			text += "\ninput: " + call.Input
		}
		note(text)
		s.Programs.changes.Fire()
	})
	if err != nil {
		return nil, err
	}
	s.Programs.Serve(listener, set.Serve)
	s.standIns = set
	return set, s.keepPathInLoginShells()
}

// keepPathInLoginShells undoes the system's profile, which sets a PATH of its own on which the real programs come first.
func (s *Sandbox) keepPathInLoginShells() (err error) {
	line := "\nexport PATH=" + shell.Quote(s.Join("bin")) + `:"$PATH"` + "\n"
	for _, name := range []string{".profile", ".zprofile"} {
		before, _ := s.ReadFile("~/" + name) // Most sandboxes have none.
		err = errors.Join(err, s.WriteFile("~/"+name, append(before, line...)))
	}
	return err
}

// UnansweredCalls describes the calls of stand-ins that no answer fitted.
func (s *Sandbox) UnansweredCalls() (calls []string) {
	if s.standIns == nil {
		return nil
	}
	for _, call := range s.standIns.Unanswered() {
		calls = append(calls, fmt.Sprintf("%.2000s", call))
	}
	return slices.Compact(calls)
}
