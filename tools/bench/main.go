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
	"depth":          depth,
	"prior":          prior,
	"replay":         replayRows,
	"read":           read,
	"start":          start,
	"cost":           cost,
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
	flag.Parse()
	known := slices.Sorted(maps.Keys(subjects))
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = known
	}
	if *runs < 1 || slices.ContainsFunc(chosen, func(name string) bool { return subjects[name] == nil }) {
		return fmt.Errorf("usage: just bench [-runs N] [%s]", strings.Join(known, "] ["))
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
	results.heading()
	for _, name := range chosen {
		subjects[name](r, results)
	}
	if results.missed > 0 {
		return errors.New("a target was missed")
	}
	return nil
}
