package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/otiai10/copy"
)

func TestInstalledBinaryNeedsNoCheckout(t *testing.T) {
	r := newTrial(t, "")
	clone := t.TempDir()
	bin := t.TempDir()
	r.must(copy.Copy("../..", clone, copy.Options{Skip: func(info os.FileInfo, _, _ string) (bool, error) {
		return strings.HasPrefix(info.Name(), ".") || info.Name() == "node_modules", nil
	}}))
	install := exec.CommandContext(t.Context(), "go", "install", "-race=false", "./cmd/pivi-e2e")
	install.Dir = clone
	install.Env = append(os.Environ(), "GOBIN="+bin)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("go install: %v\n%s", err, output)
	}
	r.must(os.RemoveAll(clone))

	installed := func(args ...string) error {
		command := r.command(args...)
		command.Path = filepath.Join(bin, "pivi-e2e")
		return command.Run()
	}
	// A plugin that is also an extension needs all that the binary carries.
	r.must(os.Mkdir(filepath.Join(r.dir, "lua"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.dir, "index.ts"), []byte(`export default (pi) => pi.on("agent_end", () => {});`), 0o600))
	if err := installed("init"); err != nil {
		t.Fatalf("init: %v\n%s", err, &r.output)
	}
	if result := r.result(installed(), 0); len(result.Scenarios) != 2 {
		t.Errorf("want a scenario for the plugin and one for the extension:\n%s", &r.output)
	}
}
