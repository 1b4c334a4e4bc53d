package contract

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const healthExtension = "../../companion/assumptions.ts"

func TestWhatTheHealthCheckTriesInsidePiHolds(t *testing.T) {
	path, _ := filepath.Abs(healthExtension)
	own(t).start("--extension", path).nth(1, "extension_ui_request").has(t, "statusKey", "pivi-assumptions", "statusText", "")
}

func TestTheHealthCheckLooksForAllThatTheCompanionUses(t *testing.T) {
	tried, err := os.ReadFile(healthExtension)
	paths, _ := filepath.Glob("../../companion/*.ts")
	hosting, _ := filepath.Glob("../../companion/*/*.ts")
	paths = append(paths, hosting...)
	if err != nil || len(paths) < 2 {
		t.Fatalf("reading the companion: %v", err)
	}
	uses := regexp.MustCompile(`import \{([^}]*)\} from "@earendil-works/pi-coding-agent"|\b(?:pi|sessionManager)\.(\w+)\(`)
	for _, path := range paths {
		source, _ := os.ReadFile(path)
		for _, use := range uses.FindAllStringSubmatch(string(source), -1) {
			for name := range strings.SplitSeq(use[1]+use[2], ",") {
				name = strings.TrimSpace(name)
				if name != "" && !strings.HasPrefix(name, "type ") && !regexp.MustCompile(`\b`+name+`\b`).Match(tried) {
					t.Errorf("%s uses %s: add it to assumptions.ts", filepath.Base(path), name)
				}
			}
		}
	}
}
