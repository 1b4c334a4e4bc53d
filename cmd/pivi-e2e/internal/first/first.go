// Package first writes the first scenarios for an extension, from what it registers in a real Pi.
package first

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/cmd/pivi-e2e/internal/sample"
	"pivi/harness/piwatch"
	"pivi/internal/feature"
	"pivi/report"
)

const (
	// maxListed bounds the commands and the tools that are checked for, and maxTried the tools that are called.
	maxListed = 40
	maxTried  = 3
	answer    = "The tide turns at six."
)

var (
	// drastic names a tool that is not called unasked, since the sandbox would not contain what it does.
	drastic = regexp.MustCompile(`(?i)delet|remov|destroy|drop|purge|wipe|reset|clean|kill|shut|reboot|deploy|publish|push|send|post|pay|install`)
	// fickle marks a result that may be another tomorrow or elsewhere: a time, a version, a path.
	fickle = regexp.MustCompile(`\d[\d:.-]|/`)
)

// Writer fits scenarios to extensions.
type Writer struct {
	// Plan has the world and the phrases with which the scenarios will run.
	Plan runner.Plan
	// Feature is the path of the file that they are for, and Extensions are named as its steps name them.
	Feature    string
	Extensions []string
	Progress   io.Writer
}

// Scenarios returns the text of those that passed, with the others as comments, and whether any passed.
// It fails if Pi cannot load the extensions.
func (w Writer) Scenarios(ctx context.Context) (text string, anyPassed bool, err error) {
	prompted := w.draft("Pi loads the extension, and answers a prompt",
		"And the model replies "+feature.Quote(answer), `When Pi is prompted with "When does the tide turn?"`,
		"Then Pi is idle", "And the session file contains "+feature.Quote(answer))
	release, err := w.install(ctx, prompted)
	defer release()
	if err != nil {
		return "", false, err
	}
	state, err := w.look(ctx)
	if err != nil {
		return "", false, cmp.Or(ctx.Err(), fmt.Errorf("Pi cannot load the extension, so nothing was written: %w", err)) //nolint:staticcheck // Pi is a name.
	}
	// Pi's own have no path.
	tools := slices.DeleteFunc(state.Tools, func(tool piwatch.Tool) bool {
		return !filepath.IsAbs(tool.Source) || !tool.Active || !writable(tool.Name)
	})
	commands := slices.DeleteFunc(state.Commands, func(command piwatch.Command) bool {
		return !filepath.IsAbs(command.Source) || !writable(command.Name)
	})
	w.say("It has %d command(s) and %d active tool(s).", len(commands), len(tools))

	drafts := []draft{w.tried(ctx, prompted)}
	if len(commands)+len(tools) > 0 {
		drafts = append(drafts, w.tried(ctx, w.registered(commands, tools)))
	}
	for _, each := range append(drafts, w.calls(ctx, tools)...) {
		text += "\n" + each.String()
		anyPassed = anyPassed || each.problem == nil
		if each.problem == nil {
			w.say("  passes: %s", each.name)
		} else {
			w.say("  left as a comment: %s (%s)", each.name, oneLine(each.problem.Error()))
		}
	}
	return text, anyPassed, ctx.Err()
}

func (w Writer) say(format string, args ...any) {
	_, _ = fmt.Fprintln(w.Progress, report.Printable(fmt.Sprintf(format, args...)))
}

func (w Writer) draft(name string, steps ...string) draft {
	var given []string
	for _, extension := range w.Extensions {
		given = append(given, "Pi has the extension "+feature.Quote(extension))
	}
	return draft{name: name, steps: append(joined("Given", given), steps...)}
}

func (w Writer) registered(commands []piwatch.Command, tools []piwatch.Tool) draft {
	var checks []string
	for _, command := range commands[:min(len(commands), maxListed)] {
		checks = append(checks, "Pi has the command "+feature.Quote(command.Name))
	}
	for _, tool := range tools[:min(len(tools), maxListed)] {
		checks = append(checks, "Pi has the active tool "+feature.Quote(tool.Name))
	}
	return w.draft("Pi has the extension's commands and tools", append([]string{"When Pi starts"}, joined("Then", checks)...)...)
}

// calls goes through the tools, those with the least arguments first, until the call of one passes.
func (w Writer) calls(ctx context.Context, tools []piwatch.Tool) (drafts []draft) {
	cost := func(tool piwatch.Tool) int {
		arguments, err := sample.Arguments(tool.Parameters)
		if err != nil || drastic.MatchString(tool.Name) {
			return 1 << 20
		}
		return len(arguments)
	}
	slices.SortStableFunc(tools, func(a, b piwatch.Tool) int { return cost(a) - cost(b) })
	for _, tool := range tools[:min(len(tools), maxTried)] {
		drafts = append(drafts, w.call(ctx, tool))
		if drafts[len(drafts)-1].problem == nil {
			break
		}
	}
	return drafts
}

func (w Writer) call(ctx context.Context, tool piwatch.Tool) draft {
	arguments, err := sample.Arguments(tool.Parameters)
	with := func(checks ...string) draft {
		return w.draft("The model calls the tool "+feature.Quote(tool.Name), append([]string{
			"And the model calls " + feature.Quote(tool.Name) + " with:", `  """`, "  " + cmp.Or(arguments, "{}"), `  """`,
			`And the model replies "Done."`, `When Pi is prompted with "Use the tool"`,
		}, checks...)...)
	}
	returned := "the tool " + feature.Quote(tool.Name) + " returned "
	var result string
	switch {
	case err != nil:
		err = fmt.Errorf("no arguments could be made: %w", err)
	case drastic.MatchString(tool.Name):
		err = errors.New("it was not tried, as its name suggests an effect outside the sandbox")
	default:
		result, err = w.resultOf(ctx, tool.Name, arguments)
	}
	if err != nil {
		suggestion := with("Then " + returned + `"..."`)
		suggestion.problem = err
		return suggestion
	}
	line, _, _ := strings.Cut(strings.TrimSpace(result), "\n")
	if writable(line) && !fickle.MatchString(line) {
		if exact := w.tried(ctx, with("Then "+returned+feature.Quote(line))); exact.problem == nil {
			return exact
		}
	}
	return w.tried(ctx, with("Then Pi is idle", "# A call that fails is a violation. To check its result too: And "+returned+`"..."`))
}
