package journal

import (
	"errors"
	"fmt"
	"path/filepath"
)

// check finds what no command would have written.
func (s State) check() error {
	switch {
	case s.Format != format:
		return errors.New("it has no format number")
	case s.Generation == "":
		return errors.New("it has no generation")
	case s.Revision != len(s.Actions):
		return fmt.Errorf("it is at revision %d, but holds %d actions", s.Revision, len(s.Actions))
	case !s.Active && (len(s.Actions) > 0 || s.Settings != Settings{}):
		return errors.New("it is not active, but has content")
	case s.Active && (s.Settings.Columns < 1 || s.Settings.Rows < 1 || !filepath.IsAbs(s.Settings.Root)):
		return errors.New("its settings are incomplete")
	}
	for _, action := range s.Actions {
		if action.Type == "model" {
			return errors.New("it holds a model action")
		}
		if err := action.Validate(); err != nil {
			return err
		}
	}
	return nil
}
