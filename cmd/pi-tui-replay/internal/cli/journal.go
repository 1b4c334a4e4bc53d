package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pivi/cmd/pi-tui-replay/internal/journal"
	"pivi/internal/files/artifact"
	"pivi/replay"
)

const (
	journalColumns = 50
	journalRows    = 35
)

// journalCall is one run of a journal command.
type journalCall struct {
	cmd       *cobra.Command
	session   string
	journal   journal.Journal
	recording replay.Recording
}

type journalWork func(c *journalCall, args []string) error

func addJournalCommands(root *cobra.Command) {
	session := root.PersistentFlags().String("session", "default", "the `NAME` of the journal in this folder")
	add := func(use, short string, count cobra.PositionalArgs, work journalWork) *cobra.Command {
		command := &cobra.Command{Use: use, Short: short}
		command.Args = func(cmd *cobra.Command, args []string) error {
			if err := count(cmd, args); err != nil {
				return fmt.Errorf("%w; usage: %s %s", err, root.Name(), use)
			}
			return nil
		}
		command.RunE = func(cmd *cobra.Command, args []string) error {
			c := &journalCall{cmd: cmd, session: *session}
			if err := c.open(); err != nil {
				return err
			}
			return work(c, args)
		}
		root.AddCommand(command)
		return command
	}
	none := cobra.ExactArgs(0)

	var chosen journal.Settings
	flags := add("start", "Begin a journal", none, func(c *journalCall, _ []string) error { return c.start(chosen) }).Flags()
	flags.StringVar(&chosen.Module, "module", "", "replay the module in `FILE`, not the built-in component")
	flags.IntVar(&chosen.Columns, "columns", journalColumns, "the width")
	flags.IntVar(&chosen.Rows, "rows", journalRows, "the height")
	flags.StringVar(&chosen.Root, "root", artifact.DefaultRoot, "where save puts bundles")

	add("key NAME", "Add a key to the journal, such as enter or ctrl+c", cobra.ExactArgs(1), appending(keyAction))
	add("send [--] WORDS...", "Add text to the journal", cobra.MinimumNArgs(1), appending(sendAction)).
		SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
			return fmt.Errorf("%w; put -- before text that starts with a dash", err)
		})
	add("input JSON-STRING", "Add exact input to the journal", cobra.ExactArgs(1), appending(inputAction))
	add("resize COLUMNS [ROWS]", "Add a change of size to the journal", cobra.RangeArgs(1, 2), appending(numbersAction("resize", "columns", "rows")))
	add("wait [MS]", "Add a wait to the journal (default 100 ms)", cobra.MaximumNArgs(1), appending(numbersAction("wait", "ms")))
	add("show", "Print the journal's last frame", none, (*journalCall).show)
	add("save [ROOT]", "Write the journal's frames as a new bundle", cobra.MaximumNArgs(1), (*journalCall).save)
	add("status", "Print the journal's file, state and settings", none, (*journalCall).status)
	add("reset", "End the journal, and any command that is replaying it", none, (*journalCall).reset)
}

func (c *journalCall) open() error {
	root, err := filepath.Abs(artifact.DefaultRoot)
	if err == nil {
		c.journal, err = journal.Open(c.session, journal.Settings{Columns: journalColumns, Rows: journalRows, Root: root})
	}
	return err
}

// replay is for a command that needs only the last frame.
func (c *journalCall) replay(ctx context.Context, state journal.State) error {
	return c.record(ctx, state, builtinAfter(len(state.Actions)))
}

func (c *journalCall) record(ctx context.Context, state journal.State, builtin replay.Factory) (err error) {
	settings := state.Settings
	factory := builtin
	if settings.Module != "" {
		factory = replay.Module(settings.Module)
	}
	c.recording, err = replay.Run(ctx, factory, replay.Options{Columns: settings.Columns, Rows: settings.Rows}, state.Actions)
	return err
}

func (c *journalCall) start(settings journal.Settings) (err error) {
	// To a replay, zero means the default.
	if settings.Columns == 0 || settings.Rows == 0 {
		return errors.New("--columns and --rows must be at least 1")
	}
	if settings.Root, err = journalPath("--root", settings.Root); err != nil {
		return err
	}
	if c.cmd.Flags().Changed("module") {
		if settings.Module, err = journalPath("--module", settings.Module); err != nil {
			return err
		}
	}
	if err := c.journal.Start(c.cmd.Context(), settings, c.replay); err != nil {
		return err
	}
	return c.printFrame()
}

func journalPath(name, path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", fmt.Errorf("%s is blank; give a path, or leave it out", name)
	}
	return filepath.Abs(path)
}

func appending(parse func(args []string) (replay.Action, error)) journalWork {
	return func(c *journalCall, args []string) error {
		action, err := parse(args)
		if err != nil {
			return err
		}
		if err := c.journal.Append(c.cmd.Context(), action, c.replay); err != nil {
			return err
		}
		return c.printFrame()
	}
}

func (c *journalCall) show([]string) error {
	if err := c.journal.View(c.cmd.Context(), c.replay, func() error { return nil }); err != nil {
		return err
	}
	return c.printFrame()
}

// save writes the bundle below a hidden folder, so that only the last rename needs the journal's lock.
func (c *journalCall) save(args []string) error {
	var root, bundle string
	var staged []string
	defer func() {
		for _, dir := range staged {
			_ = os.RemoveAll(dir) // What resists is hidden, and never counts.
		}
	}()
	write := func(ctx context.Context, state journal.State) (err error) {
		if root, err = journalPath("ROOT", append(args, state.Settings.Root)[0]); err != nil {
			return err
		}
		if err := c.record(ctx, state, replay.Builtin); err != nil {
			return err
		}
		dir, err := artifact.Stage(root)
		if err != nil {
			return err
		}
		staged = append(staged, dir)
		bundle, err = replay.SaveBundle(dir, c.recording)
		return err
	}
	err := c.journal.View(c.cmd.Context(), write, func() (err error) {
		bundle, err = artifact.Publish(root, bundle)
		return err
	})
	if err != nil {
		return err
	}
	return c.print(bundle)
}

func (c *journalCall) reset([]string) error {
	if err := c.journal.Reset(c.cmd.Context()); err != nil {
		return err
	}
	return c.print("The journal is reset.")
}
