package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"pivi/internal/files/bounded"
	"pivi/internal/files/paths"
)

const maxManifestMiB = 64

var (
	// suppliedByPi are the packages that Pi gives to every extension, whatever is installed.
	suppliedByPi = regexp.MustCompile(`^(@(earendil-works|mariozechner)/pi-(agent-core|ai|coding-agent|tui)|(@sinclair/)?typebox)$`)
	localSpec    = regexp.MustCompile(`^(?:(?:file|link):(.+)|((?:\.\.?)?/.*))$`)
)

// needs is what a package.json wants at run time.
type needs struct {
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Optional     map[string]string `json:"optionalDependencies,omitempty"`
	Overrides    json.RawMessage   `json:"overrides,omitempty"`
}

// readIfThere gives nil for a file that does not exist.
func readIfThere(path string) ([]byte, error) {
	content, err := bounded.ReadFile(path, maxManifestMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF")), err
}

func readNeeds(folder string) (wanted needs, err error) {
	path := filepath.Join(folder, "package.json")
	content, err := readIfThere(path)
	if content == nil || err != nil {
		return wanted, err
	}
	if err := json.Unmarshal(content, &wanted); err != nil {
		return wanted, fmt.Errorf("%s: %w", path, err)
	}
	for _, list := range []map[string]string{wanted.Dependencies, wanted.Optional} {
		maps.DeleteFunc(list, func(name, _ string) bool { return suppliedByPi.MatchString(name) })
		for name := range list {
			if source, err := ParsePackage(name); err != nil || source.Name != name {
				return wanted, fmt.Errorf("%s: %.200q is no name of a package", path, name)
			}
		}
	}
	return wanted, nil
}

// metIn reports whether Node would find each dependency from the folder.
func (n needs) metIn(folder string) bool {
	for name := range n.Dependencies {
		for dir := folder; ; dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, "node_modules", name)); err == nil {
				break
			}
			if dir == filepath.Dir(dir) {
				return false
			}
		}
	}
	return true
}

// takeLocal removes the dependencies that are folders, and returns their real paths. npm would run their scripts and
// write to them. Those that are tarballs get an absolute path, and their digests are returned.
func (n needs) takeLocal(folder string) (folders map[string]string, tarballs []byte, err error) {
	folders = map[string]string{}
	for _, list := range []map[string]string{n.Dependencies, n.Optional} {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			path := localPath(folder, list[name])
			if path == "" {
				continue
			}
			if path, err = paths.Real(path); err != nil {
				return nil, nil, fmt.Errorf("the dependency %q: %w", name, err)
			}
			if !IsTarball(path) {
				folders[name] = path
				delete(list, name)
				continue
			}
			digest, err := digestOf(path)
			if err != nil {
				return nil, nil, err
			}
			list[name] = "file:" + path
			tarballs = append(tarballs, digest...)
		}
	}
	return folders, tarballs, nil
}

// localPath is empty unless a dependency is given by a path.
func localPath(folder, spec string) string {
	match := localSpec.FindStringSubmatch(spec)
	if match == nil {
		return ""
	}
	if path := match[1] + match[2]; !filepath.IsAbs(path) {
		return filepath.Join(folder, path)
	}
	return match[1] + match[2]
}

// LocalDependencies gives the folders and tarballs that a folder's package.json depends on by their paths.
func LocalDependencies(folder string) (found []string) {
	wanted, _ := readNeeds(folder) // An install reports the mistake.
	for _, spec := range slices.AppendSeq(slices.Collect(maps.Values(wanted.Dependencies)), maps.Values(wanted.Optional)) {
		if path := localPath(folder, spec); path != "" {
			found = append(found, path)
		}
	}
	return found
}

// withDependencies returns the folder itself if it lacks no dependency, and else a copy of it that has them all.
func (in *Installer) withDependencies(ctx context.Context, folder string) (string, error) {
	wanted, err := readNeeds(folder)
	if err != nil || wanted.metIn(folder) {
		return folder, err
	}
	links, tarballs, err := wanted.takeLocal(folder)
	if err != nil {
		return "", err
	}
	copied, err := in.copyOf(folder)
	if err != nil {
		return "", err
	}
	// Local packages may depend on each other.
	in.ready[Source{Path: folder}] = copied
	for name, path := range links {
		if links[name], err = in.Install(ctx, Source{Path: path}); err != nil {
			return "", err
		}
	}
	if len(wanted.Dependencies)+len(wanted.Optional) > 0 {
		modules, err := in.modules(ctx, folder, wanted, tarballs)
		if err != nil {
			return "", err
		}
		for _, pattern := range []string{"[^@.]*", "@*/*", ".bin"} {
			names, _ := fs.Glob(os.DirFS(modules), pattern) // The patterns are well formed.
			for _, name := range names {
				if links[name] == "" {
					links[name] = filepath.Join(modules, name)
				}
			}
		}
	}
	for name, target := range links {
		link := filepath.Join(copied, "node_modules", name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(target, link))
	}
	return copied, err
}

// modules returns a node_modules folder with what is wanted, in the versions of the folder's lockfile if it has one.
func (in *Installer) modules(ctx context.Context, folder string, wanted needs, tarballs []byte) (string, error) {
	files := map[string][]byte{"package.json": encode(wanted)}
	for _, name := range []string{"package-lock.json", "npm-shrinkwrap.json"} {
		if content, err := readIfThere(filepath.Join(folder, name)); err != nil {
			return "", err
		} else if content != nil {
			files["package-lock.json"] = content
		}
	}
	identity := slices.Concat(files["package.json"], files["package-lock.json"], tarballs)
	dir, err := in.project(ctx, "the dependencies of "+folder, identity, files)
	return filepath.Join(dir, "node_modules"), err
}
