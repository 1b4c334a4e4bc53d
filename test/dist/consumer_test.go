package dist

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"pivi/internal/toolchain"
	linters "pivi/tools/lint/npm"
)

var (
	//go:embed vitest/package.json
	vitestManifest []byte
	//go:embed vitest/package-lock.json
	vitestLockfile []byte
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// succeeds runs a command, and wants its output to match.
func succeeds(t *testing.T, command *exec.Cmd, pattern string) {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil || !regexp.MustCompile(pattern).Match(output) {
		t.Errorf("%v: %v; want a success that matches %s\n%s", command.Args, err, pattern, output)
	}
}

// The files of testdata/consumer are an author's: *.node.test.ts for node:test, and *.vitest.test.ts for vitest.
func TestConsumer(t *testing.T) {
	p := installed(t)
	cache, err := toolchain.OpenCache(os.Stderr)
	must(t, err)
	runners, err := cache.NPM(t.Context(), p.tools.Node,
		toolchain.NPMProject{Name: "vitest", Title: "vitest", Manifest: vitestManifest, Lockfile: vitestLockfile})
	must(t, err)
	compilers, err := cache.NPM(t.Context(), p.tools.Node, linters.Linters)
	must(t, err)

	p.dir, err = os.MkdirTemp(p.dir, "consumer")
	must(t, err)
	must(t, os.CopyFS(p.dir, os.DirFS("testdata/consumer")))
	must(t, os.Mkdir(filepath.Join(p.dir, "node_modules"), 0o700))
	for name, modules := range map[string]string{"vitest": runners, "@types": p.tools.NodeModules, "@earendil-works": p.tools.NodeModules} {
		must(t, os.Symlink(filepath.Join(modules, name), filepath.Join(p.dir, "node_modules", name)))
	}

	t.Run("node", func(t *testing.T) {
		succeeds(t, p.command(t, "node", "--test", "--test-timeout=120000", "--test-reporter=tap", "**/*.node.test.*"), `# pass [1-9]`)
	})
	t.Run("vitest", func(t *testing.T) {
		succeeds(t, p.command(t, "node", "node_modules/vitest/vitest.mjs", "run", "--testTimeout=120000", ".vitest.test."), `Tests +[1-9]\d* passed`)
	})
	t.Run("tsc", func(t *testing.T) {
		succeeds(t, p.command(t, "node", filepath.Join(compilers, ".bin", "tsc"), "--listFiles"), `pivi-e2e/lib/index\.d\.ts`)
	})
}
