package dist

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pivi/internal/toolchain"
	"pivi/test/luatest"
	"pivi/test/needs"
	"pivi/tools/dist/pack"
)

// scratch holds all that the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "dist"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// project is a folder with the package installed, on a machine that has no Go, Neovim or conda.
type project struct {
	dir      string
	env      []string
	tools    toolchain.Tools
	tarballs []string
}

var shared struct {
	sync.Once
	project
	err error
}

// installed returns the one project of all the tests.
func installed(t *testing.T) project {
	t.Helper()
	tools := needs.Pi(t)
	luatest.DependOn(t, "cmd", "guards", "harness", "internal", "npm", "replay", "report", "steps")
	shared.Do(func() {
		shared.project = project{dir: filepath.Join(scratch, "my project"), tools: tools}
		shared.err = shared.install(t)
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.project
}

func (p *project) install(t *testing.T) error {
	bin := filepath.Join(scratch, "bin")
	p.env = []string{
		"PATH=" + bin, "HOME=" + filepath.Join(scratch, "home"), "TMPDIR=" + os.TempDir(), "NO_COLOR=1",
		"PIVI_E2E_CACHE=" + p.tools.Cache, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"),
		"npm_config_offline=true", "npm_config_update_notifier=false",
	}
	if err := errors.Join(p.build(t), linkPrograms(bin, p.tools.Node), os.Mkdir(p.dir, 0o700)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "package.json"), []byte(`{"type": "module"}`), 0o600); err != nil {
		return err
	}
	if output, err := p.command(t, "npm", append([]string{"install", "--save-optional"}, p.tarballs...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return nil
}

// build compiles for this platform alone, and without -trimpath, with which Go could take nothing from its cache.
func (p *project) build(t *testing.T) error {
	builder := pack.Builder{Root: "../..", Out: filepath.Join(scratch, "dist"), Tools: p.tools}
	tarball, err := builder.Main(t.Context())
	p.tarballs = []string{tarball}
	for _, platform := range pack.Platforms {
		compile := leaveEmpty
		if platform == pack.Here {
			compile = pack.GoBuild()
		}
		if err == nil {
			tarball, err = builder.Binaries(t.Context(), platform, compile)
			p.tarballs = append(p.tarballs, tarball)
		}
	}
	return err
}

var leaveEmpty pack.Compiler = func(context.Context, string, pack.Platform, string) error { return nil }

// linkPrograms fills a folder with Node, npm and the system's programs, but for those that an author need not have.
func linkPrograms(bin, node string) error {
	unwanted := []string{"go", "nvim", "conda", "mamba", "micromamba"}
	err := os.Mkdir(bin, 0o700)
	programs := []string{node}
	for _, name := range []string{"npm", "npx"} {
		path, missing := exec.LookPath(filepath.Join(filepath.Dir(node), name))
		if missing != nil {
			path, missing = exec.LookPath(name)
		}
		programs = append(programs, path)
		err = errors.Join(err, missing)
	}
	for _, pattern := range []string{"/usr/bin/*", "/bin/*"} {
		system, _ := filepath.Glob(pattern) // The patterns are valid.
		programs = append(programs, system...)
	}
	for _, program := range programs {
		if name := filepath.Base(program); !slices.Contains(unwanted, name) {
			if failed := os.Symlink(program, filepath.Join(bin, name)); !errors.Is(failed, fs.ErrExist) {
				err = errors.Join(err, failed)
			}
		}
	}
	return err
}

// command starts a program of the project's PATH, in its folder.
func (p project) command(t *testing.T, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), filepath.Join(scratch, "bin", name), args...)
	command.Dir = p.dir
	command.Env = p.env
	return command
}
