// Command lint runs the project's linters and type checkers, and installs them on first use.
//
//	go run ./tools/lint [--format] [LINTER...]
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/internal/toolchain"
)

func main() {
	var format bool
	command := &cobra.Command{
		Use:          "lint [LINTER...]",
		Long:         "Runs the named linters from the repository's root, or all of them: " + names(linters) + ".",
		SilenceUsage: true,
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
			defer stop()
			chosen, err := choose(args, format)
			if err != nil {
				return err
			}
			return runAll(ctx, chosen, format)
		},
	}
	command.Flags().BoolVar(&format, "format", false, "rewrite files in the project's style instead of checking them")
	if command.Execute() != nil {
		os.Exit(1)
	}
}

// choose returns the linters with the given names, or every one that applies when there are no names.
func choose(wanted []string, format bool) ([]linter, error) {
	kind := "linter"
	available := linters
	if format {
		kind = "formatter"
		available = slices.DeleteFunc(slices.Clone(linters), func(l linter) bool { return l.format == nil })
	}
	if len(wanted) == 0 {
		return available, nil
	}
	var chosen []linter
	for _, name := range wanted {
		index := slices.IndexFunc(available, func(l linter) bool { return l.name == name })
		if index < 0 {
			return nil, fmt.Errorf("no %s is called %q: choose from %s", kind, name, names(available))
		}
		chosen = append(chosen, available[index])
	}
	return chosen, nil
}

// runAll goes on after a failure, so that one run shows everything there is to fix.
func runAll(ctx context.Context, chosen []linter, format bool) error {
	if _, err := os.Stat("go.mod"); err != nil {
		return errors.New("run this from the repository's root")
	}
	cache, err := toolchain.OpenCache(os.Stderr)
	if err != nil {
		return err
	}
	var failed []linter
	for _, l := range chosen {
		fmt.Println("==", l.name)
		if err := l.run(ctx, cache, format); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", l.name, err)
			failed = append(failed, l)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", names(failed))
	}
	return nil
}

func names(linters []linter) string {
	var all []string
	for _, l := range linters {
		all = append(all, l.name)
	}
	return strings.Join(all, ", ")
}
