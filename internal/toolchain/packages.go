package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// Installer makes extensions ready for one run. It writes only to the cache.
type Installer struct {
	cache *Cache
	node  string
	// ready has what Pi is to load for each source so far.
	ready map[Source]string
	locks []*flock.Flock
}

// Installer returns one that runs npm with this Node. What it hands out is good until Close.
func (c *Cache) Installer(node string) *Installer {
	return &Installer{cache: c, node: node, ready: map[Source]string{}}
}

// Close gives up the copies of folders to other runs.
func (in *Installer) Close() {
	for _, lock := range in.locks {
		_ = lock.Close()
	}
}

// Install returns the path that Pi is to load. It is the source's own unless something had to be installed.
func (in *Installer) Install(ctx context.Context, source Source) (path string, err error) {
	if path, done := in.ready[source]; done {
		return path, nil
	}
	switch info, statErr := os.Stat(source.Path); {
	case source.Name != "":
		path, err = in.fromRegistry(ctx, source)
	case statErr != nil:
		err = statErr
	case info.IsDir():
		path, err = in.withDependencies(ctx, source.Path)
	case IsTarball(source.Path):
		path, err = in.fromTarball(ctx, source.Path)
	default:
		path = source.Path
	}
	if err == nil {
		in.ready[source] = path
	}
	return path, err
}

func (in *Installer) fromRegistry(ctx context.Context, source Source) (string, error) {
	if !exactVersion.MatchString(source.Version) {
		// Unlike `npm view`, this gives the one version that an install would choose.
		output, err := in.npm(ctx, in.cache.dir, "pack", "--dry-run", source.String())
		if err != nil {
			return "", err
		}
		// The tarball's name is NAME-VERSION.tgz, with a scope's signs replaced.
		stem := strings.NewReplacer("@", "", "/", "-").Replace(source.Name) + "-"
		source.Version = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(output), stem), ".tgz")
		if !exactVersion.MatchString(source.Version) {
			return "", fmt.Errorf("npm named no version, but %.200q; give an exact one", output)
		}
	}
	return in.onePackage(ctx, source.String(), []byte(source.String()))
}

func (in *Installer) fromTarball(ctx context.Context, path string) (string, error) {
	digest, err := digestOf(path)
	if err != nil {
		return "", err
	}
	return in.onePackage(ctx, "file:"+path, digest)
}

func digestOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return digest.Sum(nil), err
}

// onePackage returns the folder of a package, which has a node_modules to itself.
func (in *Installer) onePackage(ctx context.Context, spec string, identity []byte) (string, error) {
	dir, err := in.project(ctx, spec, identity, map[string][]byte{"package.json": []byte("{}")}, spec)
	if err != nil {
		return "", err
	}
	saved, err := readManifest(dir)
	if names := slices.Collect(maps.Keys(saved.Dependencies)); len(names) == 1 {
		return filepath.Join(dir, "node_modules", names[0]), nil
	}
	return "", errors.Join(errors.New("npm did not say what it installed"), err)
}

// project returns the real folder in which these files have had an `npm install`, once for each identity.
func (in *Installer) project(ctx context.Context, title string, identity []byte, files map[string][]byte, specs ...string) (string, error) {
	dir, err := in.cache.ensure(ctx, recipe{
		name:  fmt.Sprintf("extension-%.8x", sha256.Sum256(identity)),
		title: title,
		build: func(dir string) error {
			if err := writeProject(dir, files); err != nil {
				return err
			}
			// Pi supplies an extension's peers, and so installs none.
			_, err := in.npm(ctx, dir, append([]string{"install", "--save", "--omit=dev", "--legacy-peer-deps"}, specs...)...)
			return err
		},
		check: hasDependencies,
	})
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// npm returns the standard output.
func (in *Installer) npm(ctx context.Context, dir string, args ...string) (string, error) {
	cmd, err := in.cache.npmCommand(ctx, in.node, dir, append(args, "--prefix", dir, "--loglevel", "error")...)
	if err != nil {
		return "", err
	}
	cmd.WaitDelay = installerWaitDelay
	output, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = failure("npm", err, string(exit.Stderr))
	}
	return string(output), err
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // Callers pass only what came from JSON.
	return text
}
