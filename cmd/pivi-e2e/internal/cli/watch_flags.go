package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pivi/internal/feature"
)

// lastingError is more likely about the command line than about a file that the next save mends, so no watch begins with it.
type lastingError struct{ error }

// checkWatch refuses bad flags and paths, and what makes no sense in more than one run.
func (r invocation) checkWatch() error {
	switch _, err := r.plan(); {
	case err != nil:
		return err
	case r.shard != "":
		return errors.New("--watch cannot go with --shard, whose reports are of one whole run")
	case r.lastFailed:
		return errors.New("--watch cannot go with --last-failed, as each run replaces the last; choose with --name")
	case r.inject != "":
		return errors.New("--watch cannot go with --inject, which is for one run")
	}
	for _, path := range r.featurePaths() {
		if feature.HasLine(path) {
			return fmt.Errorf("--watch cannot go with %s, as lines move when you edit; give the file, and choose with --name", path)
		}
		if _, err := os.Stat(path); err != nil {
			_, err = feature.Load([]string{path})
			return err
		}
	}
	return nil
}

func (r invocation) featurePaths() []string {
	if len(r.paths) == 0 {
		return []string{"features"}
	}
	return r.paths
}

// underTest gives the paths that every scenario depends on.
func (f *runFlags) underTest() []string {
	return slices.DeleteFunc(slices.Concat(f.pluginPaths(), f.extensions, f.steps, []string{f.init}), func(path string) bool {
		return path == "" || strings.HasPrefix(path, "npm:")
	})
}
