// Package replayenv says where a replay's Node and Pi run. It travels in a context, so that a
// scenario can keep them in its sandbox and the package replay needs no public option for that.
package replayenv

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"pivi/internal/toolchain"
)

// Place is the tools, environment and working folder of a replay's programs.
type Place struct {
	Tools toolchain.Tools
	Env   []string
	Dir   string
}

type key struct{}

// With returns a context under which replays run in place.
func With(ctx context.Context, place Place) context.Context {
	return context.WithValue(ctx, key{}, place)
}

// From returns the context's place, or else this process's own, installing Node and Pi if need be.
func From(ctx context.Context) (Place, error) {
	if place, ok := ctx.Value(key{}).(Place); ok {
		return place, nil
	}
	tools, err := toolchain.ResolvePi(ctx, toolchain.Options{Progress: os.Stderr})
	// A wrapper around Pi looks for node on PATH, where an old one may come first.
	path := "PATH=" + filepath.Dir(tools.Node) + string(os.PathListSeparator) + os.Getenv("PATH")
	return Place{Tools: tools, Env: append(os.Environ(), path)}, err
}

// Command prepares a program to run here, with more environment variables.
func (p Place) Command(argv []string, env ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = p.Dir
	cmd.Env = slices.Concat(p.Env, []string{"NODE_COMPILE_CACHE=" + filepath.Join(p.Tools.Cache, "node-compile")}, env)
	return cmd
}
