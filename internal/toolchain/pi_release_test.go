package toolchain_test

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"pivi/internal/toolchain"
)

const piPackage = "@earendil-works/pi-coding-agent"

// piShop has packages under Pi's name, which are installed and never started. Their install script fails.
type piShop struct {
	*shop
	latest atomic.Value
}

func newPiShop(t *testing.T) *piShop {
	s := &piShop{shop: newShop(t)}
	s.latest.Store("70.9.0")
	s.registry = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		manifest := func(version string) string {
			return fmt.Sprintf(`{"name": %q, "version": %q, "bin": {"pi": "cli.js"}, "scripts": {"install": "exit 1"},
				"dist": {"tarball": "http://%s/%[2]s.tgz"}}`, piPackage, version, r.Host)
		}
		if version, ok := strings.CutSuffix(r.URL.Path[1:], ".tgz"); ok {
			zip := gzip.NewWriter(w)
			archive := tar.NewWriter(zip)
			_ = archive.AddFS(fstest.MapFS{"package/cli.js": {Mode: 0o755}, "package/package.json": {Mode: 0o644, Data: []byte(manifest(version))}})
			_ = archive.Close()
			_ = zip.Close()
			return
		}
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {"0.5.0": %s, "70.10.0": %s, "70.9.0": %s}}`,
			piPackage, s.latest.Load(), manifest("0.5.0"), manifest("70.10.0"), manifest("70.9.0"))
	}))
	t.Cleanup(s.registry.Close)
	t.Setenv("npm_config_registry", s.registry.URL)
	t.Setenv("PATH", filepath.Dir(s.node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return s
}

func (s *piShop) find(pis ...string) ([]toolchain.Tools, error) {
	return toolchain.NewFinder(toolchain.Options{Pis: pis, Progress: &s.progress}).Find(s.Context(), toolchain.Needs{})
}

// expectPis wants the Pis to have these names, after so many installs.
func (s *piShop) expectPis(given []string, installs int, want ...string) []toolchain.Tools {
	s.Helper()
	all, err := s.find(given...)
	s.must(err)
	var names []string
	for _, tools := range all {
		names = append(names, tools.PiName)
	}
	if got := strings.Count(s.progress.String(), "Installing"); !slices.Equal(names, want) || got != installs {
		s.Fatalf("%q gave %q after %d installs, want %q after %d", given, names, got, want, installs)
	}
	return all
}

func TestPiIsInstalledOnceAndLatestIsAskedForEachTime(t *testing.T) {
	s := newPiShop(t)
	first := s.expectPis([]string{"latest", "v70.9.0"}, 1, "70.9.0")[0]
	if first.PiChoice != "70.9.0" || !strings.Contains(s.progress.String(), "already chosen") {
		t.Errorf("it is chosen again by %q, and the run said %q", first.PiChoice, &s.progress)
	}
	s.expectPis([]string{"^70"}, 2, "70.10.0")
	s.latest.Store("70.10.0")
	s.expectPis([]string{"Latest"}, 2, "70.10.0")

	s.registry.Close()
	t.Setenv("PIVI_E2E_PI", "70.10.0")
	s.expectPis(nil, 2, "70.10.0")
	s.write("other/package.json", fmt.Sprintf(`{"name": %q, "version": "70.9.0"}`, piPackage))
	other := filepath.Join(s.dir, "other", "cli.js")
	s.must(os.WriteFile(other, nil, 0o755))
	s.expectPis([]string{other, "70.9.0", first.Pi[1]}, 2, "70.9.0 ("+other+")", "70.9.0")
	if _, err := s.find("latest"); err == nil || !strings.Contains(err.Error(), "could not ask the registry") {
		t.Errorf("with no registry, latest gave %v", err)
	}
}

func TestABadVersionIsRefusedBeforeAnyInstall(t *testing.T) {
	s := newPiShop(t)
	for given, want := range map[string]string{
		"70.11.0": "no such version", "0.5": "0.5.0 is older than", "1.9.1": "1.9.1 is older than", "1 --global": "is not on PATH",
	} {
		if _, err := s.find("oldest", given); err == nil || !strings.Contains(err.Error(), want) || s.progress.Len() > 0 {
			t.Errorf("%s gave %v, after %q", given, err, &s.progress)
		}
	}
}
