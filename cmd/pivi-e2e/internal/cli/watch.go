package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/cmd/pivi-e2e/internal/watch"
	"pivi/internal/feature"
	"pivi/internal/proc/shell"
	"pivi/report"
)

// maxEchoes is how many runs in a row may see the same files change while they run, before those count as their own doing.
const maxEchoes = 3

// watching is a run with --watch.
type watching struct {
	invocation
	watcher *watch.Watcher
	history watch.History
	// owed are the scenarios that have not run since a save affected them, and failing those whose last run failed.
	owed, failing map[watch.Key]bool
	// problem is why the files could not be read at the last look.
	problem string
	// echoes counts the runs in a row during which the files of echo changed.
	echo   []string
	echoes int
}

// round is what one look at the files has found.
type round struct {
	plan     runner.Plan
	affected []*feature.Scenario
	changed  []string
	// What choosing had to say is only worth repeating before a run.
	remarks, warnings bytes.Buffer
}

// watch runs the chosen scenarios, and then what each save affects, until ctx ends.
func (r invocation) watch(ctx context.Context) (err error) {
	if err := r.checkWatch(); err != nil {
		return err
	}
	if _, err := r.findPis(ctx); err != nil {
		return err
	}
	w := &watching{invocation: r, owed: map[watch.Key]bool{}, failing: map[watch.Key]bool{}}
	if w.watcher, err = watch.New(r.out); err != nil {
		return err
	}
	defer w.watcher.Close()
	ran := false
	for first := true; ctx.Err() == nil; first = false {
		found, err := w.look(ctx)
		if first && errors.As(err, new(lastingError)) {
			return err
		}
		// After a run comes a look at once, for what was saved meanwhile.
		if ran = w.act(ctx, found, err, first, ran); !ran {
			w.watcher.Wait(ctx)
		}
	}
	return errFailed
}

func (w *watching) look(ctx context.Context) (*round, error) {
	look := w.watcher.Look()
	for _, path := range w.featurePaths() {
		look.Features(path)
	}
	shared := look.Code(w.underTest()...)
	found := &round{}
	quiet := w.invocation
	quiet.stdout = &found.remarks
	quiet.stderr = &found.warnings
	var err error
	if found.plan, err = quiet.choose(ctx); err != nil {
		return nil, err
	}
	inputs := map[*feature.Scenario]watch.Files{}
	for _, scenario := range found.plan.Scenarios {
		named := found.plan.Phrases.Inputs(scenario)
		if !w.updateSnapshots {
			named.Fixtures = append(named.Fixtures, named.Snapshots...)
		}
		inputs[scenario] = look.Code(named.Code...)
		maps.Copy(inputs[scenario], look.Data(named.Fixtures...))
	}
	if look.Err != nil {
		return nil, lastingError{look.Err}
	}
	found.affected, found.changed = w.history.Advance(found.plan.Scenarios, shared, inputs)
	for _, scenario := range found.affected {
		w.owed[watch.KeyOf(scenario)] = true
	}
	return found, nil
}

// act says what there is to say of a look, and reports whether it led to a run.
func (w *watching) act(ctx context.Context, found *round, problem error, first, afterRun bool) (ran bool) {
	known := w.problem
	w.problem = ""
	switch {
	case ctx.Err() != nil:
	case problem != nil:
		if w.problem = problem.Error(); w.problem == known {
			return false
		}
		printError(w.stderr, problem)
	case w.isEcho(found.changed, afterRun):
		w.say("\nChanged during each of the last %d runs, perhaps by them: %s. The next change reruns what that affects.", maxEchoes, listed(found.changed))
	case len(found.affected) > 0:
		ran = true
		w.rerun(ctx, found, first)
	case known != "":
		w.say("That is mended, and no scenario is affected.")
	default:
		return false
	}
	if ctx.Err() == nil {
		w.say("Watching for changes. Ctrl-C ends.")
	}
	return ran
}

func (w *watching) isEcho(changed []string, afterRun bool) bool {
	if !afterRun || !slices.Equal(changed, w.echo) {
		w.echo = changed
		w.echoes = 0
	}
	if afterRun && len(changed) > 0 {
		w.echoes++
	}
	return w.echoes >= maxEchoes
}

func (w *watching) rerun(ctx context.Context, found *round, first bool) {
	plan := found.plan
	plan.Scenarios = among(plan.Scenarios, w.owed)
	selection := w.selection(w.paths)
	if len(plan.Scenarios) < len(found.plan.Scenarios) {
		selection = strings.Join(locations(plan.Scenarios), " ")
	}
	if !first {
		w.say("\nChanged: %s. Rerunning %d of %d scenario(s).", listed(found.changed), len(plan.Scenarios), len(found.plan.Scenarios))
	}
	_, _ = found.remarks.WriteTo(w.stdout)
	_, _ = found.warnings.WriteTo(w.stderr)
	result, err := w.play(ctx, plan, selection)
	if ctx.Err() != nil {
		return
	}
	if err != nil && !errors.Is(err, errFailed) {
		printError(w.stderr, err)
	}
	if result == nil {
		return
	}
	maps.DeleteFunc(w.failing, func(key watch.Key, _ bool) bool { return w.owed[key] })
	clear(w.owed)
	// The run's own verdict says nothing of these.
	if others := among(found.plan.Scenarios, w.failing); len(others) > 0 {
		w.say("Not rerun, and failed before: %s", listed(locations(others)))
	}
	failed := result.Failed()
	for _, scenario := range plan.Scenarios {
		if slices.ContainsFunc(failed, func(failure report.Scenario) bool { return failure.Location == scenario.Location() }) {
			w.failing[watch.KeyOf(scenario)] = true
		}
	}
}

func (w *watching) say(format string, args ...any) {
	_, _ = fmt.Fprintln(w.stdout, report.Printable(fmt.Sprintf(format, args...)))
}

func among(scenarios []*feature.Scenario, keys map[watch.Key]bool) []*feature.Scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(scenario *feature.Scenario) bool { return !keys[watch.KeyOf(scenario)] })
}

func locations(scenarios []*feature.Scenario) (words []string) {
	for _, scenario := range scenarios {
		words = append(words, shell.Quote(scenario.Location()))
	}
	return words
}

// listed names the first few paths, from the current folder.
func listed(paths []string) string {
	const shown = 5
	current, _ := os.Getwd() // Without one, they stay whole.
	var names []string
	for _, path := range paths[:min(len(paths), shown)] {
		names = append(names, strings.TrimPrefix(path, current+string(filepath.Separator)))
	}
	if len(paths) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(paths)-shown))
	}
	return strings.Join(names, ", ")
}
