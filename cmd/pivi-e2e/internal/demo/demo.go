// Package demo opens Neovim with pivi on a sample project, in a sandbox, with a scripted model.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"pivi"
	"pivi/harness"
	"pivi/harness/sandbox"
	"pivi/internal/pi/model"
	"pivi/internal/toolchain"
)

// ReadingPace is a pause after each chunk that lets a person read along.
const ReadingPace = 220 * time.Millisecond

// quitTime is how long Neovim has to obey a signal.
const quitTime = 5 * time.Second

var (
	//go:embed project
	sample embed.FS
	//go:embed init.lua
	initLua []byte

	// What Neovim needs to know to draw on the user's terminal.
	terminalVariables = []string{"TERM", "COLORTERM", "TERMINFO", "TERMINFO_DIRS", "TERM_PROGRAM", "TMUX", "VTE_VERSION"}
)

// Run gives this process's terminal to the demo's Neovim, until that quits or ctx ends.
func Run(ctx context.Context, options toolchain.Options, pace time.Duration) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("the demo opens Neovim, so it needs a terminal: run it in one, with no pipe or redirection")
	}
	tools, err := toolchain.Resolve(ctx, options)
	if err != nil {
		return err
	}
	_ = sandbox.Sweep(ctx, tools) // What an earlier run left is no obstacle to this one.
	world, err := harness.New(harness.Config{Tools: tools})
	if err != nil {
		return err
	}
	if err = stage(world, pace); err == nil {
		err = edit(ctx, world.Sandbox(), tools.Nvim)
	}
	// Nothing in flight is worth waiting for once the editor has gone.
	if left := world.Close(ctx, harness.Ending{Failed: true}).Cleanup; len(left) > 0 {
		err = errors.Join(err, errors.New(strings.Join(left, "; ")))
	}
	return err
}

// stage puts the project, the plugin and its config into a world, and gives the model its part.
func stage(world *harness.World, pace time.Duration) error {
	world.Model().SetFallback(func(request model.Request) (model.Reply, time.Duration) {
		reply := play(request)
		if len(reply.Calls) > 0 && reply.Calls[0].Tool == "edit" {
			return reply, pace * 3 / 2 // The ghost text is the thing to see.
		}
		return reply, pace
	})
	project, _ := fs.Sub(sample, "project") // The name is well formed.
	plugin, err := world.Sandbox().Path("~/.local/share/nvim/site/pack/demo/start/pivi")
	if err != nil {
		return err
	}
	return errors.Join(
		os.CopyFS(world.Sandbox().Project(), project),
		os.CopyFS(plugin, pivi.Plugin),
		world.Sandbox().WriteFile("~/.config/nvim/init.lua", initLua),
	)
}

// edit runs Neovim in this process's group, so that resizes, Ctrl-Z and a hang-up reach it from the terminal itself.
func edit(ctx context.Context, box *sandbox.Sandbox, nvim string) error {
	for _, name := range terminalVariables {
		if value := os.Getenv(name); value != "" {
			box.Setenv(name, value)
		}
	}
	editor := exec.CommandContext(ctx, nvim)
	editor.Dir = box.Project()
	editor.Env = box.Environ()
	editor.Stdin = os.Stdin
	editor.Stdout = os.Stdout
	editor.Stderr = os.Stderr
	// SIGTERM lets it put the terminal back as it was.
	editor.Cancel = func() error { return editor.Process.Signal(syscall.SIGTERM) }
	editor.WaitDelay = quitTime
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the demo's Neovim ended: %w", err)
	}
	return nil
}
