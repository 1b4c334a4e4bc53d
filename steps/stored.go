package steps

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pivi/internal/pi/sessionfile"
)

func init() {
	register(aboutSessions, []definition{
		{
			`Pi has the stored session {string}, grown to {int} message(s)`,
			`Pi has the stored session "fixtures/stored.jsonl", grown to 2000 messages`,
			`Stores a session that repeats the file's conversation. Each prompt ends in "(round N)", counted from 1.`,
			storeGrownSession,
		},
		{
			`the stored session {string} is unchanged`, `the stored session "fixtures/stored.jsonl" is unchanged`,
			"Below its header, the stored copy is byte for byte the file that it was made from.",
			sessionIsUnchanged,
		},
	})
}

func storeGrownSession(s *Scenario, file string, count int) error {
	return s.withFixture(file, func(path string) error {
		stored, err := s.world.Pis().StoreSession(path)
		if err != nil {
			return err
		}
		recording, err := os.ReadFile(stored)
		if err != nil {
			return err
		}
		var grown bytes.Buffer
		if err := sessionfile.Grow(&grown, recording, count); err != nil {
			return err
		}
		return os.WriteFile(stored, grown.Bytes(), 0o644)
	})
}

func sessionIsUnchanged(s *Scenario, file string) error {
	return s.withFixture(file, func(path string) error {
		return s.atRest(func() error {
			var bodies [2]string
			for index, each := range []string{filepath.Join(s.world.Sandbox().SessionDir(), filepath.Base(path)), path} {
				content, err := os.ReadFile(each)
				if err != nil {
					return err
				}
				_, bodies[index], _ = strings.Cut(string(content), "\n")
			}
			return expectEqual(fmt.Sprintf("the stored copy of %q", file), bodies[0], bodies[1])
		})
	})
}
