// Package toolchain finds Neovim, Node, ripgrep and Pi, and installs pinned versions of those that are missing.
package toolchain

import (
	"cmp"
	"context"
	"io"
	"os"
)

// Options chooses binaries other than the ones that Resolve would find.
type Options struct {
	Nvim     string    // a path, or a name on PATH; defaults to $PIVI_E2E_NVIM
	Pi       string    // a path, a name on PATH, a version, a range, "latest" or "oldest"; defaults to $PIVI_E2E_PI
	Pis      []string  // several for a Finder, in place of Pi
	Progress io.Writer // told of each install; may be nil
}

// NamedNvim is the Neovim that the user has chosen, if any.
func (o Options) NamedNvim() string { return cmp.Or(o.Nvim, os.Getenv("PIVI_E2E_NVIM")) }

func (o Options) namedPis() (names []string) {
	if len(o.Pis) == 0 {
		o.Pis = []string{o.Pi}
	}
	for _, name := range o.Pis {
		names = append(names, cmp.Or(name, os.Getenv("PIVI_E2E_PI")))
	}
	return names
}

// Tools holds the absolute paths of everything that a run needs. Nvim and Ripgrep may be empty: see Needs.
type Tools struct {
	Nvim, Node, Ripgrep string

	Pi          []string          // argv prefix that starts Pi
	QuickPi     []string          // the same Pi, with flags that make Node cheaper to start; not from ResolvePi
	PiName      string            // its version, and its path too if another chosen Pi has that version
	PiChoice    string            // the value of Options.Pi that gives this very Pi again
	PiPackage   string            // folder of Pi's npm package
	NodeModules string            // folder that holds the packages Pi depends on
	Cache       string            // our cache folder
	Versions    map[string]string // keyed by nvim, node, pi and ripgrep

	// Installed has what Pi loads for each extension that a run has given to an Installer.
	Installed map[Source]string
}

// Resolve returns working tools, installing what is missing. Many processes may call it at once.
func Resolve(ctx context.Context, options Options) (Tools, error) {
	all, err := NewFinder(options).Find(ctx, everything)
	if err != nil {
		return Tools{}, err
	}
	return all[0], nil
}

// ResolvePi is Resolve without Neovim and ripgrep, whose fields it leaves empty.
func ResolvePi(ctx context.Context, options Options) (Tools, error) {
	all, err := NewFinder(options).find(ctx, Needs{Neovim: never, Ripgrep: never}, true)
	if err != nil {
		return Tools{}, err
	}
	return all[0], nil
}

// ResolveWithoutPi is Resolve without Pi, whose fields it leaves empty.
func ResolveWithoutPi(ctx context.Context, options Options) (Tools, error) {
	all, err := NewFinder(options).find(ctx, everything, false)
	if err != nil {
		return Tools{}, err
	}
	return all[0], nil
}
