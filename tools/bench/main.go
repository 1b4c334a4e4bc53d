// Command bench measures pivi and pivi-e2e, each figure beside a baseline from the same run. docs/dev/benchmarks.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"

	"pivi/internal/toolchain"
)

// subjects are the groups of rows. Each makes what it needs, and then takes its samples.
var subjects = map[string]func(*rig, *table){
	"restore":        restore,
	"rendered":       rendered,
	"capture":        capture,
	"stream":         stream,
	"long-line":      longLine,
	"depth":          depth,
	"diagnostics":    diagnostics,
	"prior":          prior,
	"replay":         replayRows,
	"read":           read,
	"start":          start,
	"cost":           cost,
	"inline":         inline,
	"e2e":            scenarios,
	"long-histories": longHistories,
	"long-replies":   longReplies,
	"hunks":          hunks,
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// failure carries an error out of a measurement, which has no use for a half-taken sample.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}

func run() (err error) {
	runs := flag.Int("runs", 5, "samples of each figure; the median counts")
	var others []plugin
	flag.Func("plugin", "another plugin to compare, and its dependencies, as `ADAPTER.lua=FOLDER[,FOLDER...]`", func(value string) error {
		other, err := parsePlugin(value)
		others = append(others, other)
		return err
	})
	flag.Parse()
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = slices.Sorted(maps.Keys(subjects))
	}
	// It has no targets, so it runs only when asked for.
	subjects["plugins"] = func(r *rig, t *table) { plugins(r, t, others) }
	if len(others) > 0 && !slices.Contains(chosen, "plugins") {
		chosen = append(chosen, "plugins")
	}
	known := slices.Sorted(maps.Keys(subjects))
	if *runs < 1 || slices.ContainsFunc(chosen, func(name string) bool { return subjects[name] == nil }) {
		return fmt.Errorf("usage: just bench [-runs N] [-plugin ADAPTER.lua=FOLDER]... [%s]", strings.Join(known, "] ["))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case failure:
			err = caught.error
		default:
			panic(caught)
		}
	}()
	r := newRig(ctx, must(toolchain.Resolve(ctx, toolchain.Options{Progress: os.Stderr})))
	defer r.close()
	results := &table{runs: *runs, out: os.Stdout}
	for _, name := range chosen {
		subjects[name](r, results)
	}
	if results.missed > 0 {
		return errors.New("a target was missed")
	}
	return nil
}
