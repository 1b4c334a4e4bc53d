package steps

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"strings"
)

func init() {
	register(aboutSessions, []definition{
		{
			`Pi has the stored session {string}`, `Pi has the stored session "fixtures/stored.jsonl"`,
			"Copies a session file to where Pi keeps this project's sessions. Only its header's cwd changes.",
			func(s *Scenario, file string) error {
				return s.withFixture(file, func(path string) error {
					_, err := s.world.Pis().StoreSession(path)
					return err
				})
			},
		},
		{
			`the session file contains {words}`, `the session file contains "Hello."`,
			"A session file holds the text, as written or inside a JSON string.",
			func(s *Scenario, text string) error {
				return s.eventually(func(context.Context) error {
					written, decoded, err := s.sessions()
					if err != nil || strings.Contains(decoded, text) {
						return err
					}
					return expectContains("a session file", written, text)
				})
			},
		},
		{
			`the session file does not contain {sought}`, `the session file does not contain "secret"`,
			"No session file holds the text.",
			func(s *Scenario, text string) error {
				return s.atRest(func() error {
					written, decoded, err := s.sessions()
					if err != nil {
						return err
					}
					return expectLacks("the session files", written+decoded, text)
				})
			},
		},
	})
}

// sessions returns the text of all session files, and the values of their JSON strings, one to a line.
func (s *Scenario) sessions() (written, decoded string, err error) {
	var files, values strings.Builder
	for _, path := range s.world.Pis().SessionFiles() {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", "", err
		}
		files.Write(content)
		for line := range bytes.Lines(content) {
			decoder := json.NewDecoder(bytes.NewReader(line))
			for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
				if value, ok := token.(string); ok {
					values.WriteString(value + "\n")
				}
			}
		}
	}
	return files.String(), values.String(), nil
}
