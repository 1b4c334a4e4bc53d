package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// CondaPackage is one version of a conda-forge package, and the command that it provides.
type CondaPackage struct{ Name, Version, Command string }

// Conda returns the path of the package's command, installing the package on first use.
func (c *Cache) Conda(ctx context.Context, pkg CondaPackage) (string, error) {
	command := func(dir string) string { return filepath.Join(dir, "bin", pkg.Command) }
	dir, err := c.ensure(ctx, recipe{
		name:  pkg.Name + "-" + pkg.Version,
		title: pkg.Name + " " + pkg.Version + " from conda-forge",
		possible: func() error {
			_, err := findConda()
			return err
		},
		build: func(dir string) error { return c.createEnvironment(ctx, dir, pkg) },
		check: func(dir string) error {
			_, err := probe(ctx, nil, command(dir), "--version")
			return err
		},
	})
	if err != nil {
		return "", err
	}
	return command(dir), nil
}

func (c *Cache) createEnvironment(ctx context.Context, dir string, pkg CondaPackage) error {
	installer, err := findConda()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", pkg.Name+"=="+pkg.Version)
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(c.dir, "downloads", "conda"))
	return runInstaller(cmd)
}

func findConda() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := locate(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("there is no micromamba, mamba or conda on PATH to install it with")
}
