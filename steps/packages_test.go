package steps

import (
	"strings"
	"testing"
)

func init() { actions = append(actions, `Pi has the package "pi-tools@1.2.0"`) }

func TestAMistakeAboutAPackageIsFoundBeforeTheStart(t *testing.T) {
	for name, want := range map[string]string{
		"nowhere.tgz": "does not exist", "fixtures/greeter": "For a folder", "--global": "no npm package", "": "no npm package",
	} {
		if got := rehearsed(`Pi has the package "` + name + `"`); !strings.Contains(got, want) {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}
