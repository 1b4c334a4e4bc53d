package toolchain_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
	"pivi/test/needs"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

// shop is a cache, a user's folder, and a registry that has @tide/table in two versions.
type shop struct {
	*testing.T
	node, dir string
	registry  *httptest.Server
	progress  strings.Builder
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// tarball is a package that exports its version. Its peer is in no registry, and its install script fails.
func (s *shop) tarball(name, version string) []byte {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zip)
	s.must(archive.AddFS(fstest.MapFS{
		"package/index.js": {Mode: 0o644, Data: fmt.Appendf(nil, "module.exports = %q", version)},
		"package/package.json": {Mode: 0o644, Data: fmt.Appendf(nil,
			`{"name": %q, "version": %q, "peerDependencies": {"peer": "*"}, "scripts": {"install": "exit 1"}}`, name, version)},
	}))
	s.must(archive.Close())
	s.must(zip.Close())
	return packed.Bytes()
}

func newShop(t *testing.T) *shop {
	s := &shop{T: t, node: needs.Pi(t).Node}
	var err error
	s.dir, err = paths.Real(t.TempDir())
	s.must(err)
	s.registry = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const release = `"%[1]s": {"name": "@tide/table", "version": "%[1]s", "hasInstallScript": true, "peerDependencies": {"peer": "*"},
			"dist": {"tarball": "http://%[2]s/%[1]s.tgz"}}`
		if version, ok := strings.CutSuffix(r.URL.Path[1:], ".tgz"); ok {
			_, _ = w.Write(s.tarball("@tide/table", version))
		} else if r.URL.Path == "/@tide/table" {
			_, _ = fmt.Fprintf(w, `{"name": "@tide/table", "dist-tags": {"latest": "1.1.0"}, "versions": {%s, %s}}`,
				fmt.Sprintf(release, "1.0.0", r.Host), fmt.Sprintf(release, "1.1.0", r.Host))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.registry.Close)
	t.Setenv("PIVI_E2E_CACHE", t.TempDir())
	t.Setenv("npm_config_registry", s.registry.URL)
	t.Setenv("npm_config_noproxy", "127.0.0.1")
	t.Setenv("npm_config_fetch_retries", "0")
	return s
}

func (s *shop) write(name, text string) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o644))
}

func (s *shop) installer() *toolchain.Installer {
	cache, err := toolchain.OpenCache(&s.progress)
	s.must(err)
	return cache.Installer(s.node)
}

// expect makes one run's install, and wants Node to load a text from it, and so many installs so far.
func (s *shop) expect(source toolchain.Source, exported string, installs int) string {
	s.Helper()
	installer := s.installer()
	defer installer.Close()
	path, err := installer.Install(s.Context(), source)
	s.must(err)
	output, _ := exec.CommandContext(s.Context(), s.node, "--print", "require(process.argv[1])", path).CombinedOutput()
	if got := strings.Count(s.progress.String(), "Installing"); strings.TrimSpace(string(output)) != exported || got != installs {
		s.Fatalf("%s exports %q after %d installs, want %q after %d", source, output, got, exported, installs)
	}
	return path
}

func TestAnExactVersionIsInstalledOnceAndThenNeedsNoRegistry(t *testing.T) {
	s := newShop(t)
	s.expect(toolchain.Source{Name: "@tide/table", Version: "1.0.0"}, "1.0.0", 1)
	s.expect(toolchain.Source{Name: "@tide/table", Version: "<1.1"}, "1.0.0", 1)
	s.expect(toolchain.Source{Name: "@tide/table"}, "1.1.0", 2)
	if _, err := s.installer().Install(t.Context(), toolchain.Source{Name: "absent", Version: "1.0.0"}); err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("a package that does not exist: %v", err)
	}
	s.registry.Close()
	s.expect(toolchain.Source{Name: "@tide/table", Version: "1.1.0"}, "1.1.0", 3)
}

func TestATarballIsKnownByItsContent(t *testing.T) {
	s := newShop(t)
	source := toolchain.Source{Path: filepath.Join(s.dir, "it's #1.tgz")}
	s.write("it's #1.tgz", string(s.tarball("a", "1.0.0")))
	s.expect(source, "1.0.0", 1)
	s.expect(source, "1.0.0", 1)
	s.write("it's #1.tgz", string(s.tarball("a", "2.0.0")))
	s.expect(source, "2.0.0", 2)
}

func TestPackagesOfOneScenarioCanImportEachOther(t *testing.T) {
	s := newShop(t)
	s.write("a.tgz", string(s.tarball("a", "3.0.0")))
	sources := []toolchain.Source{{Path: filepath.Join(s.dir, "a.tgz")}, {Name: "@tide/table", Version: "<1.1"}, {Path: s.dir}}
	together, err := s.installer().InstallTogether(t.Context(), sources)
	s.must(err)
	command := exec.CommandContext(t.Context(), s.node, "--print", `require("@tide/table")`)
	command.Dir = together[sources[0]]
	if output, _ := command.CombinedOutput(); string(output) != "1.0.0\n" || len(together) != 2 {
		t.Errorf("in %q, the other package gives %q", together, output)
	}
	if alone, err := s.installer().InstallTogether(t.Context(), sources[1:]); alone != nil || err != nil {
		t.Errorf("one package was installed again, as %q: %v", alone, err)
	}
}

func TestAFolderIsTestedAsItIsNowAndNeverWritten(t *testing.T) {
	s := newShop(t)
	source := toolchain.Source{Path: filepath.Join(s.dir, "ext")}
	s.write(".git/HEAD", "")
	s.write("common.js", `module.exports = "shared"`)
	s.write("packed.tgz", string(s.tarball("packed", "3.0.0")))
	s.write("local/package.json", `{"dependencies": {"back": "file:../ext"}, "scripts": {"prepare": "exit 1"}}`)
	s.write("local/index.js", `module.exports = "old"`)
	s.write("ext/package.json", "\uFEFF"+`{"devDependencies": {"absent": "1"}, "peerDependencies": {"peer": "*"},
		"dependencies": {"@tide/table": "^1.0.0", "packed": "file:../packed.tgz", "local": "file:../local", "typebox": "*"}}`)
	const imports = `module.exports = ["@tide/table", "packed", "local", "../common.js"].map(require).join(" ")`
	s.write("ext/index.js", imports)
	first := s.expect(source, "1.1.0 3.0.0 old shared", 1)

	s.write("ext/index.js", imports+` + "!"`)
	s.write("local/index.js", `module.exports = "new"`)
	if second := s.expect(source, "1.1.0 3.0.0 new shared!", 1); second != first {
		t.Errorf("the copy moved from %s to %s", first, second)
	}

	s.write("ext/package-lock.json", `{"lockfileVersion": 3, "packages": {"": {},
		"../local": {}, "node_modules/local": {"resolved": "../local", "link": true},
		"node_modules/packed": {"version": "3.0.0", "resolved": "file:../packed.tgz"},
		"node_modules/absent": {"version": "1.0.0", "dev": true}, "node_modules/@tide/table": {"version": "1.0.0"}}}`)
	s.expect(source, "1.0.0 3.0.0 new shared!", 2)

	other := s.installer()
	defer other.Close()
	held, err := other.Install(t.Context(), source)
	s.must(err)
	if s.expect(source, "1.0.0 3.0.0 new shared!", 2) == held {
		t.Error("two runs share a copy")
	}
	if written, _ := filepath.Glob(filepath.Join(s.dir, "*", "node_modules")); len(written) > 0 {
		t.Errorf("wrote %q", written)
	}
}

func TestAFolderThatHasItsDependenciesIsLoadedInPlace(t *testing.T) {
	s := newShop(t)
	s.write("node_modules/hoisted/index.js", `module.exports = "mine"`)
	s.write("ext/package.json", `{"dependencies": {"hoisted": "1", "@earendil-works/pi-tui": "*"}}`)
	s.write("ext/index.js", `module.exports = require("hoisted")`)
	if folder := filepath.Join(s.dir, "ext"); s.expect(toolchain.Source{Path: folder}, "mine", 0) != folder {
		t.Error("it was copied")
	}
}

func TestAPackageIsReadAsWrittenAndIsNeverAPathOrAFlag(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := toolchain.Source{
			Name:    rapid.StringMatching(`(@[a-z]{1,3}/)?[a-z][a-z0-9-]{0,5}`).Draw(t, "name"),
			Version: rapid.SampledFrom([]string{"", "1.2.3", "^1", ">=1 <2 || 3", "next", "1.0.0-rc.1+a"}).Draw(t, "version"),
		}
		if got, err := toolchain.ParsePackage(rapid.SampledFrom([]string{"", "npm:"}).Draw(t, "prefix") + want.String()); got != want {
			t.Fatalf("got %#v, %v", got, err)
		}
		got, err := toolchain.ParsePackage(rapid.StringMatching(`[a@/.:\-\n]{0,7}`).Draw(t, "text"))
		if err == nil && (!filepath.IsLocal(got.Name) || got.Name[0] == '-' || strings.ContainsAny(got.Version, "/:\n") || strings.HasPrefix(got.Version, ".")) {
			t.Fatalf("took %#v", got)
		}
	})
}
