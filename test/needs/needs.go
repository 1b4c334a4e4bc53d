// Package needs gives a test the programs that it needs, and is the one place where a test is skipped for want of one.
package needs

import (
	"context"
	"os"
	"runtime"
	"sync"
	"testing"

	"pivi/internal/toolchain"
)

var (
	options   = toolchain.Options{Progress: os.Stderr}
	withPi    = sync.OnceValues(func() (toolchain.Tools, error) { return toolchain.Resolve(context.Background(), options) })
	withoutPi = sync.OnceValues(func() (toolchain.Tools, error) { return toolchain.ResolveWithoutPi(context.Background(), options) })
)

// Pi returns all the tools, and installs them if need be. Under -short it skips the test.
func Pi(t testing.TB) toolchain.Tools {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need Pi")
	}
	return must(t, withPi)
}

// Neovim returns all the tools but Pi, and installs them if need be.
func Neovim(t testing.TB) toolchain.Tools {
	t.Helper()
	return must(t, withoutPi)
}

// Time is for a test that tries every case of something, and takes long over it. Under -short it skips the test.
func Time(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the exhaustive tests")
	}
}

// Linux skips the test on other systems.
func Linux(t testing.TB, reason string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip(reason)
	}
}

// Missing skips a test that lacks something which the user could install. Under CI=true it fails the test.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("this test needs " + what)
	}
	t.Skip("this test needs " + what)
}

func must(t testing.TB, resolve func() (toolchain.Tools, error)) toolchain.Tools {
	t.Helper()
	tools, err := resolve()
	if err != nil {
		t.Fatal(err)
	}
	return tools
}
