package soak

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	fileKind   = "file"
	linkKind   = "link"
	folderKind = "folder"
)

// node is what a path holds. Its zero value is nothing at all.
type node struct {
	kind string
	// bytes is a file's content, or a link's target.
	bytes string
	mode  fs.FileMode
}

func (n node) String() string {
	if n.kind == "" {
		return "nothing"
	}
	return fmt.Sprintf("%s %o %q", n.kind, uint32(n.mode), n.bytes)
}

func (n node) isText() bool {
	return n.kind == fileKind && strings.HasSuffix(n.bytes, "\n") && !strings.Contains(n.bytes, "\x00")
}

func (n node) sameBytes(other node) bool { return n.kind == other.kind && n.bytes == other.bytes }

// snapshot is the whole project on disk, with ignored files and every .git, by relative path.
type snapshot map[string]node

func readSnapshot(root string) (snapshot, error) {
	all := snapshot{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root {
			all[strings.TrimPrefix(path, root+"/")], err = readNode(path, entry)
		}
		return err
	})
	return all, err
}

func readNode(path string, entry fs.DirEntry) (node, error) {
	info, err := entry.Info()
	switch {
	case err != nil:
		return node{}, err
	case entry.IsDir():
		return node{kind: folderKind, mode: info.Mode().Perm()}, nil
	case entry.Type() == fs.ModeSymlink:
		target, err := os.Readlink(path)
		return node{kind: linkKind, bytes: target}, err
	}
	content, err := os.ReadFile(path)
	return node{kind: fileKind, bytes: string(content), mode: info.Mode().Perm()}, err
}

// pathsOf is sorted, so that a seed repeats its walk.
func pathsOf(all ...snapshot) []string {
	union := snapshot{}
	for _, one := range all {
		maps.Copy(union, one)
	}
	return slices.Sorted(maps.Keys(union))
}

func (s snapshot) differences(other snapshot) []string {
	return slices.DeleteFunc(pathsOf(s, other), func(path string) bool { return s[path] == other[path] })
}

func (s snapshot) holdsAnythingIn(folder string) bool {
	return slices.ContainsFunc(pathsOf(s), func(path string) bool { return isWithin(path, folder) && path != folder })
}

func isWithin(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func isOfGit(path string) bool { return strings.Contains("/"+path+"/", "/.git/") }
