package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/record"
	"pivi/internal/files/paths"
	"pivi/internal/pi/sessionfile"
	"pivi/internal/proc/shell"
	"pivi/internal/toolchain"
	"pivi/report"
)

type recordFlags struct {
	record.Options
	extensions []string
	out        string
}

func recordCommand() *cobra.Command {
	var f recordFlags
	command := &cobra.Command{
		Use:   "record SESSION",
		Short: "Turn a stored session of Pi's into a feature; this runs nothing",
		Long: "Turns a stored session of Pi's into a feature, and runs nothing. SESSION is its file, or the start of its id.\n\n" +
			"In the feature, read, edit and write run on files that are rebuilt from the session. Shell commands do not run,\n" +
			"but get their recorded results. The home path and what looks like a secret are taken out.",
		Args: func(_ *cobra.Command, arguments []string) error {
			if len(arguments) != 1 {
				return errors.New("record takes one session: its file, or the start of its id; /session in Pi shows both")
			}
			return nil
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			return f.record(arguments[0], command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write the feature to this new `FILE`, and not to standard output")
	flags.StringArrayVar(&f.extensions, "extension", nil, "have the feature load the extension `SOURCE`: a file, a folder, a .tgz or npm:NAME@VERSION (repeats)")
	flags.StringSliceVar(&f.Run, "run", nil, "have the feature really run the calls of this `TOOL`, with your rights (repeats)")
	flags.StringSliceVar(&f.Answer, "answer", nil, "give the calls of this `TOOL` their recorded results, and never run them (repeats)")
	flags.IntVar(&f.Last, "last", 0, "keep only the newest `N` prompts")
	return command
}

func (f *recordFlags) record(name string, stdout, stderr io.Writer) error {
	if f.Last < 0 {
		return errors.New("--last must be 1 or more")
	}
	if f.out != "" && !strings.HasSuffix(f.out, ".feature") {
		return fmt.Errorf("--out %s must end in .feature, or no run would find it", f.out)
	}
	if at := slices.IndexFunc(f.Run, func(tool string) bool { return slices.Contains(f.Answer, tool) }); at >= 0 {
		return fmt.Errorf("%q is after both --run and --answer; choose one", f.Run[at])
	}
	if err := f.readExtensions(); err != nil {
		return err
	}
	path, err := sessionfile.Find(name)
	if err != nil {
		return err
	}
	session, err := sessionfile.Read(path)
	if err != nil {
		return err
	}
	f.Home, _ = os.UserHomeDir() // Without one, the session's own is still found.
	recording, err := record.Record(session, f.Options)
	if err != nil {
		return fmt.Errorf("cannot record %s: %w", name, err)
	}
	if f.out == "" {
		_, err = io.WriteString(stdout, recording.Feature)
	} else {
		err = writeNew(f.out, recording.Feature)
	}
	if err == nil {
		_, err = io.WriteString(stderr, report.Printable(f.summary(recording)))
	}
	return err
}

func (f *recordFlags) readExtensions() error {
	sources, err := (&runFlags{extensions: f.extensions}).extensionSources()
	if err != nil {
		return err
	}
	for _, source := range sources {
		extension := record.Package(source.String())
		if source.Path != "" {
			name, err := f.asFixture(source.Path)
			if extension = record.Package(name); err == nil && !toolchain.IsTarball(name) {
				extension, err = record.Source(name, source.Path)
			}
			if err != nil {
				return fmt.Errorf("--extension: %w", err)
			}
		}
		f.Extensions = append(f.Extensions, extension)
	}
	return nil
}

// asFixture spells a path as seen from the feature, or if its place is not known from the current folder.
func (f *recordFlags) asFixture(path string) (string, error) {
	here, err := paths.Real(".")
	if err != nil {
		return "", err
	}
	if f.out == "" && path == here {
		// A step would take "." for the feature's own folder.
		return filepath.Join("..", filepath.Base(here)), nil
	}
	folder := filepath.Dir(f.out)
	if resolved, err := paths.Real(folder); err == nil {
		folder = resolved
	} else if !filepath.IsAbs(folder) {
		folder = filepath.Join(here, folder)
	}
	return filepath.Rel(folder, path)
}

func writeNew(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("could not write %s: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is already there, and stays as it is; give --out another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func (f *recordFlags) summary(recording *record.Recording) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Recorded %d prompt(s) and %d reply(s). %d call(s) get their recorded results, and %d will run",
		recording.Prompts, recording.Replies, recording.Answered, recording.Ran)
	if recording.Ran > 0 {
		text.WriteString(": " + strings.Join(recording.Tools, ", "))
	}
	text.WriteString(".\n")
	if slices.Contains(f.Run, "bash") {
		text.WriteString("The feature runs the session's shell commands with your rights, and the sandbox does not confine them. Read them first.\n")
	} else if recording.Commands > 0 {
		fmt.Fprintf(&text, "The model's %d shell command(s) do not run; with --run bash they would, with your rights.\n", recording.Commands)
	}
	if len(recording.Notes) > 0 {
		text.WriteString("\nNot as in the session:\n")
	}
	for _, note := range recording.Notes {
		more := ""
		if len(note.Lines) > 1 {
			more = fmt.Sprintf(" and %d more", len(note.Lines)-1)
		}
		fmt.Fprintf(&text, "  line %d%s: %s\n", note.Lines[0], more, note.Text)
	}
	fmt.Fprintf(&text, "\nThe home path and %d likely secret(s) were taken out. Others may remain, so read the feature before you share it.\n", recording.Secrets)
	if f.out != "" {
		fmt.Fprintf(&text, "Wrote %s. To run it: %s %s\n", f.out, program(), shell.Quote(f.out))
	}
	return text.String()
}
