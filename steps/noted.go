package steps

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The kinds of the timeline events that keep what was noted.
const (
	notedInput    = "noted input"
	notedSessions = "noted sessions"
)

func init() {
	register(aboutSessions, []definition{
		{
			`I note Pi's input and session files`, `I note Pi's input and session files`,
			"Once nothing is in flight, notes what every Pi has been sent and has stored.",
			func(s *Scenario) error {
				return s.atRest(func() error {
					digest, err := s.sessionDigest()
					s.world.Timeline().Note(notedInput, s.sentToPi())
					s.world.Timeline().Note(notedSessions, digest)
					return err
				})
			},
		},
		{
			`Pi was sent nothing more`, `Pi was sent nothing more`,
			"No line has gone to any Pi since the note.",
			func(s *Scenario) error {
				return s.atRest(func() error { return s.expectAsNoted(notedInput, "what Pi was sent", s.sentToPi()) })
			},
		},
		{
			`the session files are unchanged`, `the session files are unchanged`,
			"The session files hold the same bytes as at the note.",
			func(s *Scenario) error {
				return s.atRest(func() error {
					digest, err := s.sessionDigest()
					if err != nil {
						return err
					}
					return s.expectAsNoted(notedSessions, "the session files", digest)
				})
			},
		},
	})
}

// sentToPi lists the type of each record that went to a Pi.
func (s *Scenario) sentToPi() string {
	var types []string
	for _, pi := range s.world.Pis().All() {
		for _, record := range pi.Records() {
			if record.ToPi {
				types = append(types, record.Type)
			}
		}
	}
	return strings.Join(types, ", ")
}

func (s *Scenario) sessionDigest() (string, error) {
	written, _, err := s.sessions()
	return fmt.Sprintf("%d bytes, SHA-256 %x", len(written), sha256.Sum256([]byte(written))), err
}

func (s *Scenario) expectAsNoted(kind, subject, seen string) error {
	for _, event := range slices.Backward(s.world.Timeline().Events()) {
		if event.Kind == kind {
			return expectEqual(subject, seen, event.Text)
		}
	}
	return errors.New(`nothing was noted; put "I note Pi's input and session files" first`)
}
