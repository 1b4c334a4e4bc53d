package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/guards"
	"pivi/harness"
	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
	"pivi/steps"
)

const (
	injectVariable = "PIVI_E2E_INJECT_HANDLER_FAILURE"
	defaultOut     = ".pivi-e2e"
	maxRepeat      = 1000
	maxTimeout     = 24 * time.Hour
)

type runFlags struct {
	goals               []int
	jobs                int
	repeat              int
	shard               string
	lastFailed, keep    bool
	timeout             time.Duration
	tags, out, inject   string
	init, nvim          string
	pis                 []string
	plugins, extensions []string
	steps, names        []string
	updateSnapshots     bool
	userConfig, watches bool
}

func (f *runFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntSliceVar(&f.goals, "goal", nil, "run the scenarios of goal `N` (repeats)")
	flags.StringVar(&f.tags, "tags", "", "run the scenarios that match `EXPR`, such as '@a and not @b'")
	flags.StringArrayVar(&f.names, "name", nil, "run the scenarios whose names hold `TEXT`, in any letter case (repeats)")
	flags.BoolVar(&f.lastFailed, "last-failed", false, "run the scenarios that failed or broke a guard in the last run")
	flags.BoolVar(&f.watches, "watch", false, "after the run, rerun what each saved file affects, until Ctrl-C")
	flags.StringVar(&f.shard, "shard", "", "run share `I/N` of the scenarios; the matrix command merges the reports")
	flags.IntVar(&f.repeat, "repeat", 1, "run each scenario `N` times; one failure fails the run")
	flags.IntVar(&f.jobs, "jobs", runtime.GOMAXPROCS(0), "run `N` scenarios at once")
	flags.DurationVar(&f.timeout, "timeout", harness.DefaultTimeout, "each wait's deadline; a scenario gets twelve times that")
	flags.StringVar(&f.out, "out", defaultOut, "write the reports to `DIR`")
	flags.BoolVar(&f.keep, "keep", false, "copy each failed scenario's sandbox to the reports' folder")
	flags.StringArrayVar(&f.plugins, "plugin", nil, "test the Neovim plugin in `DIR` (repeats; default: the current folder, if it is one)")
	flags.StringVar(&f.init, "init", "", "start Neovim with this init `FILE`")
	flags.StringArrayVar(&f.extensions, "extension", nil, "load the extension `SOURCE` into every Pi: a file, a folder, a .tgz or npm:NAME@VERSION (repeats)")
	flags.StringArrayVar(&f.steps, "steps", nil, "add your own steps, from the Lua `FILE` (repeats)")
	flags.BoolVar(&f.userConfig, "user-config", false, "give Pi your own home and agent folder; your extensions can use the network")
	flags.StringVar(&f.inject, "inject", "", "cause a fault for the guard `KIND` in the first scenario: "+strings.Join(guards.Kinds(), ", "))
	flags.BoolVar(&f.updateSnapshots, "update-snapshots", false, "write snapshots instead of comparing them")
	flags.StringVar(&f.nvim, "nvim", "", "use the Neovim at `PATH`")
	f.declarePi(command)
}

// whichPi is what --pi takes.
const whichPi = "`PI`: a version, latest, oldest or a path"

func (f *runFlags) declarePi(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.pis, "pi", nil, "run on "+whichPi+" (repeats, to compare them)")
}

// plan checks the flags, and turns them into a plan that still lacks scenarios and tools.
func (f *runFlags) plan() (plan runner.Plan, err error) {
	if f.jobs < 1 {
		return plan, errors.New("--jobs must be at least 1")
	}
	if f.repeat < 1 || f.repeat > maxRepeat {
		return plan, fmt.Errorf("--repeat must be from 1 to %d", maxRepeat)
	}
	if len(f.goals) > 0 && slices.Min(f.goals) < 1 {
		return plan, errors.New("--goal must be at least 1")
	}
	if slices.ContainsFunc(f.names, func(name string) bool { return strings.TrimSpace(name) == "" }) {
		return plan, errors.New("--name must not be blank; give a part of a scenario's name")
	}
	if f.timeout <= 0 || f.timeout > maxTimeout {
		return plan, errors.New("--timeout must be above 0 and at most 24h, such as 30s")
	}
	if f.updateSnapshots && len(f.pis) > 1 {
		return plan, errors.New("--update-snapshots takes one --pi, since each Pi would overwrite the other's snapshots")
	}
	plan = runner.Plan{Jobs: f.jobs, UpdateSnapshots: f.updateSnapshots, World: harness.Config{Timeout: f.timeout, Hooks: steps.Hooks()}}
	plan.Repeat = f.repeat
	plan.EditorForAll = toolchain.Options{Nvim: f.nvim}.NamedNvim() != ""
	if plan.Shard, err = parseShard(f.shard); err != nil {
		return plan, err
	}
	if f.keep {
		plan.KeepIn = filepath.Join(f.out, "sandboxes")
	}
	plan.World.UserConfig = f.userConfig
	if f.inject == "" && os.Getenv(injectVariable) == "1" {
		f.inject = "handler"
	}
	if f.inject != "" {
		if plan.Inject, err = guards.Find(f.inject); err != nil {
			return plan, fmt.Errorf("--inject %q: %w", f.inject, err)
		}
	}
	if plan.World.Plugins, err = existing("--plugin", "folder", f.pluginPaths()...); err != nil {
		return plan, err
	}
	if f.init != "" {
		paths, err := existing("--init", "file", f.init)
		if err != nil {
			return plan, err
		}
		plan.World.Init = paths[0]
	}
	if _, err := existing("--steps", "file", f.steps...); err != nil {
		return plan, err
	}
	_, err = f.extensionSources()
	return plan, err
}

func (f *runFlags) pluginPaths() []string {
	if len(f.plugins) == 0 && slices.ContainsFunc(pluginFolders, isFolder) {
		return []string{"."}
	}
	return f.plugins
}

// extensionSources reads --extension.
func (f *runFlags) extensionSources() (sources []toolchain.Source, err error) {
	for _, name := range f.extensions {
		var source toolchain.Source
		if strings.HasPrefix(name, "npm:") {
			if source, err = toolchain.ParsePackage(name); err != nil {
				return nil, fmt.Errorf("--extension %w", err)
			}
		} else if _, err = existing("--extension", "", name); err == nil {
			source.Path, err = paths.Real(name)
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// existing makes paths absolute. Each must exist and, unless kind is empty, be a "file" or a "folder".
func existing(flag, kind string, paths ...string) ([]string, error) {
	var found []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s %s does not exist; give a path from the current folder", flag, path)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		if kind != "" && info.IsDir() != (kind == "folder") {
			return nil, fmt.Errorf("%s %s must be a %s", flag, path, kind)
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		found = append(found, absolute)
	}
	return found, nil
}

func isFolder(path string) bool {
	_, err := existing("", "folder", path)
	return err == nil
}
