package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/replay"
	"pivi/replay/actionfile"
)

// oneShot holds the flags of a call with no subcommand.
type oneShot struct {
	command, module, actions string
	texts, prompts           []string
	model, thinking          string
	format, root             string
	columns, rows            int
	json                     bool
}

func oneShotCommand() *cobra.Command {
	var o oneShot
	cmd := &cobra.Command{
		Use: "pi-tui-replay",
		Long: "Feeds one of Pi's terminal components a list of actions, and saves its frames as text, ANSI and SVG.\n" +
			"With no --module it replays a built-in chat. The commands keep a journal, which grows by an action a call.\n\n" +
			"Exit codes: 0 saved; 1 any error; 130 interrupted. With --command, that command's own.",
		Example: "  pi-tui-replay --module list.ts --actions keys.json\n" +
			"  pi-tui-replay --command 'git -c color.ui=always status'\n" +
			"  pi-tui-replay --text 'first line' --text 'second line' --format ans",
		Args: refuseStrayWord, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.check(cmd); err != nil {
				return err
			}
			if cmd.Flags().Changed("command") || len(o.texts) > 0 {
				return o.snapshot(cmd)
			}
			return o.bundle(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.command, "command", "", "save a snapshot of what this shell `command` prints")
	flags.StringArrayVar(&o.texts, "text", nil, "save a snapshot of this `line`; repeat it for more")
	flags.StringVar(&o.module, "module", "", "replay the component of this TypeScript or JavaScript `file`")
	flags.StringVar(&o.actions, "actions", "", "a JSON `file` that lists the actions")
	flags.BoolVar(&o.json, "json", false, "print the frames as JSON")
	flags.StringArrayVar(&o.prompts, "prompt", nil, "type this `text`, press enter and ask the model; repeat it for more")
	flags.StringVar(&o.model, "model", "", "the `model` to ask (default: Pi's own)")
	flags.StringVar(&o.thinking, "thinking", "", "its thinking `level` (default: low)")
	flags.StringVar(&o.format, "format", "svg", "a snapshot's `format`: svg or ans")
	flags.StringVar(&o.root, "root", "outputs", "the `folder` to save under")
	flags.IntVar(&o.columns, "columns", 0, "the width (default: 50, or a snapshot's own)")
	flags.IntVar(&o.rows, "rows", 0, "the height (default: 35, or a snapshot's own)")
	return cmd
}

func refuseStrayWord(cmd *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	advice := "`pi-tui-replay --help` lists the commands and flags"
	if given := cmd.Flags().Changed; given("text") || given("prompt") || given("command") {
		advice = "a flag takes one value, so put quotes round its words, and repeat --text or --prompt for more"
	} else if near := cmd.SuggestionsFor(words[0]); len(near) > 0 {
		advice = "did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Errorf("unknown command %.40q; %s", words[0], advice)
}

var replayFlags = []string{"module", "actions", "json", "prompt", "model", "thinking"}

// check refuses bad flags before anything runs.
func (o *oneShot) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for flag, rivals := range map[string][]string{"command": append([]string{"text"}, replayFlags...), "text": replayFlags, "prompt": {"actions"}} {
		if at := slices.IndexFunc(rivals, given); at >= 0 && given(flag) {
			return fmt.Errorf("--%s does not go with --%s: use one of them", flag, rivals[at])
		}
	}
	if given("session") {
		return errors.New("--session needs a journal command, such as `start` or `show`")
	}
	for flag, value := range map[string]string{"command": o.command, "module": o.module, "actions": o.actions, "root": o.root} {
		if given(flag) && strings.TrimSpace(value) == "" {
			return fmt.Errorf("--%s is blank", flag)
		}
	}
	if slices.ContainsFunc(o.prompts, func(prompt string) bool { return strings.TrimSpace(prompt) == "" }) {
		return errors.New("--prompt is blank")
	}
	if o.format = strings.ToLower(o.format); o.format != "svg" && o.format != "ans" {
		return fmt.Errorf("--format must be svg or ans, not %q", o.format)
	}
	for flag, size := range map[string]int{"columns": o.columns, "rows": o.rows} {
		if !given(flag) {
			continue
		}
		// The size is checked as a resize action, whose JSON can tell a zero from a missing number.
		if err := json.Unmarshal(fmt.Appendf(nil, `{"type": "resize", %q: %d}`, flag, size), new(replay.Action)); err != nil {
			return fmt.Errorf("--%w", err)
		}
	}
	return replay.Action{Type: "model", Prompt: "any", Thinking: o.thinking}.Validate()
}

func (o *oneShot) bundle(cmd *cobra.Command) error {
	actions, err := o.listActions()
	if err != nil {
		return err
	}
	factory := replay.Builtin
	if o.module != "" {
		factory = replay.Module(o.module)
	}
	recording, err := replay.Run(cmd.Context(), factory, replay.Options{Columns: o.columns, Rows: o.rows}, actions)
	if err != nil {
		return err
	}
	dir, err := replay.SaveBundle(o.root, recording)
	if err != nil {
		return err
	}
	if !o.json {
		printLine(cmd.OutOrStdout(), dir)
		return nil
	}
	printLine(cmd.ErrOrStderr(), dir)
	return printRecording(cmd.OutOrStdout(), recording)
}

// listActions gives --model and --thinking to each model action that has none of its own.
func (o *oneShot) listActions() (actions []replay.Action, err error) {
	if o.actions != "" {
		if actions, err = readActions(o.actions); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return nil, fmt.Errorf("actions file %s: %w", o.actions, err)
		}
	}
	for _, prompt := range o.prompts {
		actions = append(actions,
			replay.Action{Type: "text", Text: prompt}, replay.Action{Type: "key", Key: "enter"}, replay.Action{Type: "model", Prompt: prompt})
	}
	for i, action := range actions {
		if action.Type == "model" {
			actions[i].Model = cmp.Or(action.Model, o.model)
			actions[i].Thinking = cmp.Or(action.Thinking, o.thinking)
		}
	}
	return actions, nil
}

func readActions(path string) ([]replay.Action, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return actionfile.Read(file)
}

// printRecording prints the cleaned recording as JSON.
func printRecording(out io.Writer, recording replay.Recording) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Format int `json:"format"`
		replay.Recording
	}{1, recording.Cleaned()})
}
