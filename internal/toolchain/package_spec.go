package toolchain

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// npm would take anything else for a path, a URL, a git repository or a flag.
	registrySpec = regexp.MustCompile(`^((?:@\w[\w.-]*/)?\w[\w.-]*)(?:@([\w^~<>=*][\w.^~<>=*+| -]*))?$`)
	exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`)
	tarballName  = regexp.MustCompile(`(?i)\.(tgz|tar\.gz|tar)$`)
)

const maxSpecLength = 300

// Source is an extension that may need an install: a package of the registry's, or else a path.
type Source struct {
	// Name is that of the package. Its Version may be a range or a tag, or empty.
	Name, Version string
	// Path is the real one of a file, a folder or a tarball.
	Path string
}

// IsTarball reports whether a name is that of a file from `npm pack`.
func IsTarball(name string) bool { return tarballName.MatchString(name) }

// ParsePackage reads NAME[@VERSION], with or without "npm:" before it.
func ParsePackage(text string) (Source, error) {
	match := registrySpec.FindStringSubmatch(strings.TrimPrefix(text, "npm:"))
	if match == nil || len(text) > maxSpecLength || IsTarball(text) {
		return Source{}, fmt.Errorf("%.200q is no npm package: write NAME, NAME@VERSION or @SCOPE/NAME@VERSION, or the path of a .tgz file", text)
	}
	return Source{Name: match[1], Version: match[2]}, nil
}

func (s Source) String() string {
	if s.Name == "" {
		return s.Path
	}
	return strings.TrimSuffix(s.Name+"@"+s.Version, "@")
}
