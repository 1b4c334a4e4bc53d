package toolchain

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// InstallTogether puts the packages among the sources into one node_modules, as Pi does, so that each can import the
// others. It returns what Pi is to load for each, or nothing if there are fewer than two.
func (in *Installer) InstallTogether(ctx context.Context, sources []Source) (map[Source]string, error) {
	names := map[Source]string{}
	// specs has the folder of each package's own install, which stands for its version or a tarball's content.
	specs := map[string]string{}
	for _, source := range sources {
		if source.Name == "" && !IsTarball(source.Path) {
			continue
		}
		alone, err := in.Install(ctx, source)
		if err != nil {
			return nil, err
		}
		installed, err := readManifest(alone)
		if err != nil {
			return nil, err
		}
		names[source] = installed.Name
		if source.Name == "" {
			specs["file:"+source.Path] = alone
		} else {
			specs[installed.Name+"@"+installed.Version] = alone
		}
	}
	if len(specs) < 2 {
		return nil, nil
	}
	wanted := slices.Sorted(maps.Keys(specs))
	dir, err := in.project(ctx, strings.Join(wanted, " with "), fmt.Append(nil, specs), map[string][]byte{"package.json": []byte("{}")}, wanted...)
	paths := map[Source]string{}
	for source, name := range names {
		paths[source] = filepath.Join(dir, "node_modules", name)
	}
	return paths, err
}
