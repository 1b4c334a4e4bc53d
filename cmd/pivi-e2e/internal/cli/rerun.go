package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pivi/harness"
	"pivi/internal/proc/shell"
	"pivi/internal/toolchain"
	"pivi/report"
)

// program is how the user starts this program. A binary that `go run` built has no lasting path.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/pivi-e2e"
	}
	if strings.Contains(os.Args[0], "/node_modules/pivi-e2e-") {
		return "npx pivi-e2e"
	}
	return shell.Quote(os.Args[0])
}

// rerun is the command that runs one scenario again on one Pi, with the flags that shape its world.
func (f *runFlags) rerun(location string, pi toolchain.Tools, injected bool) string {
	words := []string{program()}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag, shell.Quote(value))
			}
		}
	}
	add("plugin", f.plugins...)
	add("init", f.init)
	add("extension", f.extensions...)
	add("steps", f.steps...)
	add("nvim", f.nvim)
	if len(f.pis) > 0 {
		add("pi", pi.PiChoice)
	}
	if f.timeout != harness.DefaultTimeout {
		add("timeout", f.timeout.String())
	}
	if f.userConfig {
		words = append(words, "--user-config")
	}
	if injected {
		add("inject", f.inject)
	}
	if strings.HasPrefix(location, "-") {
		location = "./" + location
	}
	return strings.Join(append(words, shell.Quote(location)), " ")
}

var (
	rerunFolder = regexp.MustCompile(`^rerun-(\d{1,9})$`)
	rerunOut    = regexp.MustCompile(` --out ` + regexp.QuoteMeta(defaultOut) + `/rerun-\d+$`)
)

// directReruns gives the rerun commands of a report that is saved in out a folder of their own, so that they
// replace neither that report nor those that led to it. The folder is not under out, which may be a path that only CI has.
func directReruns(result *report.Result, out string) {
	if resolved, err := filepath.EvalSymlinks(out); err == nil {
		out = resolved
	}
	depth := 0
	if match := rerunFolder.FindStringSubmatch(filepath.Base(out)); match != nil {
		depth, _ = strconv.Atoi(match[1]) // the pattern admits only what fits
	}
	for i, scenario := range result.Scenarios {
		if scenario.Rerun != "" {
			result.Scenarios[i].Rerun = fmt.Sprintf("%s --out %s/rerun-%d", rerunOut.ReplaceAllString(scenario.Rerun, ""), defaultOut, depth+1)
		}
	}
}

// selection is the arguments that narrow a run. It is empty if the run takes all of the features folder.
func (f *runFlags) selection(paths []string) string {
	var words []string
	if !slices.ContainsFunc(paths, func(path string) bool { return sameFolder(path, "features") }) {
		for _, path := range paths {
			words = append(words, shell.Quote(path))
		}
	}
	for _, goal := range f.goals {
		words = append(words, "--goal", strconv.Itoa(goal))
	}
	if f.tags != "" {
		words = append(words, "--tags", shell.Quote(f.tags))
	}
	for _, name := range f.names {
		words = append(words, "--name", shell.Quote(name))
	}
	if f.lastFailed {
		words = append(words, "--last-failed")
	}
	return strings.Join(words, " ")
}
