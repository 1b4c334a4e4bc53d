package toolchain

import "cmp"

// Need is how much a run wants a program that it may do without.
type Need int

// Each Need asks for more than the one before.
const (
	// never does not even look for it.
	never Need = iota - 1
	// Unneeded installs nothing. It takes a Neovim that the user has named, and a ripgrep that is already there.
	Unneeded
	// Useful also installs it, where there is a conda.
	Useful
	// Required fails without it.
	Required
)

// Needs says what is wanted besides Node and Pi. Its zero value is enough for Pi in RPC mode and in its terminal.
type Needs struct {
	Neovim, Ripgrep Need
	// By names what requires Neovim, for the error if there is none.
	By string
}

var everything = Needs{Neovim: Required, Ripgrep: Required}

// EditorNeeds is what something needs that starts the editor. A plugin's Pi is likely to search, too.
func EditorNeeds(by string) Needs { return Needs{Neovim: Required, Ripgrep: Useful, By: by} }

// And returns what both need together.
func (n Needs) And(other Needs) Needs {
	return Needs{Neovim: max(n.Neovim, other.Neovim), Ripgrep: max(n.Ripgrep, other.Ripgrep), By: cmp.Or(n.By, other.By)}
}
