package dist

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pivi/npm"
	"pivi/test/needs"
	"pivi/tools/dist/pack"
)

// The lockfile has what npm read from each tarball.
func TestEachPlatformHasAPackageAndOnlyThisOneIsInstalled(t *testing.T) {
	p := installed(t)
	var lock struct {
		Packages map[string]struct {
			Version                            string
			OS, CPU                            []string
			Dependencies, OptionalDependencies map[string]string
			HasInstallScript                   bool
		}
	}
	content, err := os.ReadFile(filepath.Join(p.dir, "package-lock.json"))
	must(t, err)
	must(t, json.Unmarshal(content, &lock))
	main := lock.Packages["node_modules/pivi-e2e"]
	for name, want := range map[string]string{
		"pivi-e2e":           "[] []",
		"pivi-e2e-linux-x64": "[linux] [x64]", "pivi-e2e-linux-arm64": "[linux] [arm64]",
		"pivi-e2e-darwin-x64": "[darwin] [x64]", "pivi-e2e-darwin-arm64": "[darwin] [arm64]",
	} {
		got := lock.Packages["node_modules/"+name]
		if fmt.Sprint(got.OS, got.CPU) != want || got.Version != npm.Version() || got.HasInstallScript || len(got.Dependencies) > 0 {
			t.Errorf("%s is %+v", name, got)
		}
		if name != "pivi-e2e" && main.OptionalDependencies[name] != npm.Version() {
			t.Errorf("pivi-e2e wants %v", main.OptionalDependencies)
		}
		_, err := os.Stat(filepath.Join(p.dir, "node_modules", name))
		if here := name == "pivi-e2e" || name == "pivi-e2e-"+pack.Here.String(); here != (err == nil) {
			t.Errorf("looking for %s gave %v", name, err)
		}
	}
}

func TestTheBinariesNeedNoCLibrary(t *testing.T) {
	needs.Linux(t, "programs for macOS always load the system's library")
	for _, name := range []string{"pivi-e2e", "pi-tui-replay"} {
		binary, err := elf.Open(filepath.Join(installed(t).dir, "node_modules", "pivi-e2e-"+pack.Here.String(), "bin", name))
		must(t, err)
		if slices.ContainsFunc(binary.Progs, func(part *elf.Prog) bool { return part.Type == elf.PT_INTERP }) {
			t.Errorf("%s is linked dynamically", name)
		}
		must(t, binary.Close())
	}
}
