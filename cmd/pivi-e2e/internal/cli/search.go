package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pivi/guards"
	"pivi/internal/feature/near"
	"pivi/report"
	"pivi/steps"
)

// holding keeps the entries that have all the words in their example, description or subject.
// If none has, the error offers the nearest.
func holding(subjects []steps.Subject, kind string, words []string) (found []steps.Subject, err error) {
	words = strings.Fields(strings.Join(words, " "))
	var examples []string
	for _, subject := range subjects {
		kept := steps.Subject{Title: subject.Title}
		for _, entry := range subject.Steps {
			examples = append(examples, entry.Example)
			if near.Holds(entry.Example+"\n"+entry.Description+"\n"+subject.Title, words...) {
				kept.Steps = append(kept.Steps, entry)
			}
		}
		if len(kept.Steps) > 0 {
			found = append(found, kept)
		}
	}
	if len(found) == 0 {
		err = fmt.Errorf("no %s has %.200q; the nearest are:\n  %s", kind, words, strings.Join(near.Nearest(examples, words...), "\n  "))
	}
	return found, err
}

func listEntries(subjects []steps.Subject) string {
	var out strings.Builder
	for _, subject := range subjects {
		out.WriteString("\n" + subject.Title + "\n")
		for _, entry := range subject.Steps {
			out.WriteString("  " + entry.Example + "\n")
			if entry.Description != "" {
				out.WriteString("      " + entry.Description + "\n")
			}
		}
	}
	return report.Printable(out.String())
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND | WORD...]",
		Short: "Show a command's help, or search the commands, flags, guards and steps",
		// A flag's name is a word to search for.
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, words []string) error {
			if slices.Contains(words, "--help") || slices.Contains(words, "-h") {
				return command.Help()
			}
			if asked, rest, err := command.Root().Find(words); err == nil && len(rest) == 0 {
				asked.InitDefaultHelpFlag()
				return asked.Help()
			}
			found, err := holding(topics(command.Root()), "command, flag, guard or step", words)
			if err == nil {
				_, err = fmt.Fprint(command.OutOrStdout(), listEntries(found)[1:])
			}
			return err
		},
	}
}

// topics is all that help can search.
func topics(root *cobra.Command) []steps.Subject {
	commands := steps.Subject{Title: "Commands"}
	flags := steps.Subject{Title: "Flags"}
	for _, command := range root.Commands() {
		if command.Hidden {
			continue
		}
		commands.Steps = append(commands.Steps, steps.Entry{Example: root.Name() + " " + command.Use, Description: command.Short})
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(flag)
			flags.Steps = append(flags.Steps, steps.Entry{
				Example: strings.TrimSpace(fmt.Sprintf("%s %s --%s %s", root.Name(), command.Name(), flag.Name, value)), Description: usage,
			})
		})
	}
	watchers := steps.Subject{Title: "Guards"}
	for _, kind := range guards.Kinds() {
		watchers.Steps = append(watchers.Steps, steps.Entry{Example: kind, Description: guardSummaries[kind]})
	}
	phrases := steps.Registry{}.Subjects()
	for i := range phrases {
		phrases[i].Title = "Steps: " + phrases[i].Title
	}
	return slices.Concat([]steps.Subject{commands, flags, watchers}, phrases)
}

var guardSummaries = map[string]string{
	"settings": "Violated when Pi's global settings.json has changed, and no step expects that.",
	"leak":     "Violated when a process is still alive after the scenario.",
	"cleanup":  "Violated when the editor hangs or does not quit, or the sandbox cannot be removed.",
	"exit":     "Violated when the editor or a Pi ends unasked or crashes, and no step expects that.",
	"picker":   "Violated when vim.ui.select or vim.ui.input stays replaced, or a step's answer met no picker or dialog.",
	"handler":  "Violated when an extension or a plugin throws, or Neovim shows an error, and no step expects that.",
	"tool":     "Violated when a tool's call fails or is blocked, and no step expects that.",
	"prompt":   "Violated when the editor asks to press ENTER, in a scenario that forbids it.",
	"script":   "Violated when the model has no reply left for a request, or a scripted reply is never used.",
	"network":  "Violated when Pi or an extension reaches for a host that the scenario does not serve.",
}
