package harness

import (
	"time"

	"pivi/internal/toolchain"
)

// DefaultTimeout is each wait's deadline unless Config says otherwise.
const DefaultTimeout = 10 * time.Second

// Config says what is under test. Paths are absolute.
type Config struct {
	Tools toolchain.Tools
	// Plugins go on Neovim's runtime path.
	Plugins []string
	// Init is Neovim's init file, or empty for none.
	Init string
	// Extensions are loaded by every Pi.
	Extensions []string
	// LanguageServer is lua-language-server, for the sandbox's AddLanguageServer. It may be empty.
	LanguageServer string
	// UserConfig gives Pi the user's real home and agent folder, and the network.
	UserConfig bool
	// Terminal runs the editor behind Neovim's own terminal UI, in a pseudo-terminal. Keys are then
	// raw bytes, and the screen has text and a cursor but no highlights.
	Terminal bool
	// Timeout is the deadline of each wait and each call of the editor.
	Timeout time.Duration
	Hooks   Hooks
}

// Hooks teach the harness about one plugin. Each is a Lua chunk that runs in the editor whether
// or not that plugin is loaded, and may be empty.
type Hooks struct {
	// Busy returns true while the plugin has work queued.
	Busy string
	// Failures returns a list of strings, one for each handler of the plugin that threw.
	Failures string
	// BreakHandler makes one of the plugin's own handlers throw, and returns true if it could.
	BreakHandler string
}
