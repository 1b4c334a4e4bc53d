package steps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

func init() {
	register(aboutFiles, []definition{
		{
			`a file {string} containing:`, `a file "src/a.txt" containing:`,
			"Writes a file in the project, with a final newline unless it is empty.",
			func(s *Scenario, path, text string) error {
				if text != "" {
					text += "\n"
				}
				return s.world.Sandbox().WriteFile(path, []byte(text))
			},
		},
		{
			`the project is a copy of {string}`, `the project is a copy of "fixtures/shop"`,
			"Copies a folder's content into the project.",
			func(s *Scenario, folder string) error { return s.withFixture(folder, s.world.Sandbox().CopyProject) },
		},
		{
			`the file {sought} contains {sought}`, `the file "a.txt" contains "apples"`,
			"The file on disk holds the text.",
			func(s *Scenario, path, text string) error {
				return s.expectFile(path, func(subject, seen string) error { return expectContains(subject, seen, text) })
			},
		},
		{
			`the file {sought} does not contain {sought}`, `the file "a.txt" does not contain "pears"`,
			"Once nothing is in flight, the file is on disk and lacks the text.",
			func(s *Scenario, path, text string) error {
				return s.atRest(func() error {
					content, err := s.world.Sandbox().ReadFile(path)
					if err != nil {
						return mismatch(fmt.Sprintf("a file %q", path), err.Error())
					}
					return expectLacks(fmt.Sprintf("the file %q", path), string(content), text)
				})
			},
		},
		{
			`the file {string} is:`, `the file "a.txt" is:`,
			"The file on disk is exactly the text, with or without one final newline.",
			func(s *Scenario, path, text string) error {
				return s.expectFile(path, func(subject, seen string) error {
					if seen != text {
						seen = strings.TrimSuffix(seen, "\n")
					}
					return expectEqual(subject, seen, text)
				})
			},
		},
		{
			`the file {sought} exists`, `the file "a.txt" exists`,
			"A file has that path, whatever it holds.",
			func(s *Scenario, path string) error {
				return s.expectFile(path, func(_, _ string) error { return nil })
			},
		},
		{
			`the file {sought} does not exist`, `the file "a.txt" does not exist`,
			"Nothing has that path.",
			fileIsAbsent,
		},
	})
}

func (s *Scenario) expectFile(name string, check func(subject, content string) error) error {
	path, err := s.world.Sandbox().Path(name)
	if err != nil {
		return err
	}
	return s.eventually(func(context.Context) error {
		content, err := os.ReadFile(path)
		if err != nil {
			return mismatch(fmt.Sprintf("a file %q", name), err.Error())
		}
		return check(fmt.Sprintf("the file %q", name), string(content))
	})
}

func fileIsAbsent(s *Scenario, name string) error {
	path, err := s.world.Sandbox().Path(name)
	if err != nil {
		return err
	}
	return s.atRest(func() error {
		_, err := os.Lstat(path)
		switch {
		case err == nil:
			return mismatch(fmt.Sprintf("no file %q", name), "it exists")
		case errors.Is(err, fs.ErrNotExist):
			return nil
		}
		return err
	})
}
