package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/check"
	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
	"pivi/report"
)

const rightsWarning = "This runs the extension's code with your rights. The sandbox has a home and a project of its own, " +
	"and stops the network, but it is no security boundary."

// checkFlags are those of run that a check has too.
var checkFlags = []string{"pi", "repeat", "jobs", "timeout", "out", "keep"}

func checkCommand() *cobra.Command {
	var flags runFlags
	var risky bool
	command := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Find faults in a Pi extension, with no test written; this runs its code",
		Long: "Tries a Pi extension in RPC mode and in Pi's terminal, and writes a feature that reproduces each finding.\n" +
			"PATH is its file, its folder, a .tgz file or npm:NAME[@VERSION], and by default the current folder.\n\n" + rightsWarning,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, given []string) error {
			return flags.check(command.Context(), append(given, ".")[0], risky, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	var all cobra.Command
	flags.declare(&all)
	command.Flags().SortFlags = false
	for _, name := range checkFlags {
		command.Flags().AddFlag(all.Flags().Lookup(name))
	}
	command.Flags().BoolVar(&risky, "risky", false, "also try the commands and tools that may do harm outside the sandbox, such as deploy or kill")
	return command
}

func (f *runFlags) check(ctx context.Context, path string, risky bool, stdout, stderr io.Writer) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	// The extension's folder may be a Neovim plugin too, which is not what is checked.
	plan.World.Plugins = nil
	plan.Inject = nil
	subject := check.Check{Folder: filepath.Join(f.out, "check"), Risky: risky, Progress: stdout}
	if subject.Sources, err = extensionAt(path); err != nil {
		return err
	}
	r := f.invocation(nil, stdout, stderr)
	pis, err := r.findPis(ctx)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(stdout, "Checking %s.\n%s\n", report.Printable(named(subject.Sources)), rightsWarning)
	if err := subject.Prepare(ctx, &plan, pis); err != nil {
		return err
	}
	r.explain = subject.Explain
	_, err = r.play(ctx, plan, "")
	return err
}

func named(sources []toolchain.Source) string {
	var names []string
	for _, source := range sources {
		names = append(names, source.String())
	}
	return listed(names)
}

var scriptName = regexp.MustCompile(`(?i)\.[cm]?[jt]sx?$`)

// extensionAt refuses a folder in which nothing looks like an extension, since Pi would run any index.js.
func extensionAt(path string) (sources []toolchain.Source, err error) {
	if strings.HasPrefix(path, "npm:") {
		source, err := toolchain.ParsePackage(path)
		return []toolchain.Source{source}, err
	}
	files := []string{path}
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, fmt.Errorf("%s does not exist; give an extension's file or folder, or npm:NAME for a package", path)
	case info.IsDir():
		if files, err = extensionsIn(path); err != nil {
			return nil, err
		}
	case filepath.Base(path) == "package.json":
		return extensionAt(filepath.Dir(path))
	case !scriptName.MatchString(path) && !toolchain.IsTarball(path):
		return nil, fmt.Errorf("%w in %s: give a TypeScript or JavaScript file, a folder or a .tgz file", check.ErrNoExtension, path)
	}
	for _, file := range files {
		resolved, err := paths.Real(file)
		if err != nil {
			return nil, err
		}
		sources = append(sources, toolchain.Source{Path: resolved})
	}
	return sources, nil
}

// extensionsIn gives the folder itself if Pi is better given that.
func extensionsIn(folder string) ([]string, error) {
	manifest, err := check.ReadManifest(folder)
	if err != nil {
		return nil, err
	}
	declared := manifest.Pi.Extensions
	if missing := slices.IndexFunc(declared, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err != nil && !strings.ContainsAny(name, "*?!+")
	}); missing >= 0 {
		return nil, fmt.Errorf("%s names the extension %s, which does not exist; build it first", filepath.Join(folder, "package.json"), declared[missing])
	}
	found, isPackage := findExtensions(folder)
	switch {
	case isPackage || len(declared) > 0:
		return []string{folder}, nil
	case len(found) == 0:
		absolute, _ := filepath.Abs(folder) // It only goes into the message.
		return nil, fmt.Errorf("%w in %s: its package.json has no \"pi\": {\"extensions\": […]}, and no index.ts, src/ or extensions/ "+
			"has a default export that uses Pi; name the extension's file", check.ErrNoExtension, absolute)
	}
	for i := range found {
		found[i] = filepath.Join(folder, found[i])
	}
	return found, nil
}
