package steps

import (
	"strings"
	"testing"
)

func init() {
	actions = append(actions, `Pi has a stand-in for the tool "web_search"`, `a file "dos.txt" made of:`,
		`the call is not run, and returns:`, `the call is not run, and fails with:`)
	stories["calls that are not run"] = []stage{{
		given: []string{`the model replies "Hello."`},
		wrong: map[string]string{"the call is not run, and returns:\nok": "there is no call"},
	}, {
		given: []string{"the model calls \"bash\" with:\n{}", "the call is not run, and returns:\nok"},
		near:  map[string]string{"the call is not run, and fails with:\nno": "has its result already"},
	}}
}

func TestAFileIsMadeOfItsPieces(t *testing.T) {
	if got, err := joinPieces("\"\\ufeffa\\r\\n\"\n\n 2\n\"b\""); got != "\uFEFFa\r\n\n\nb" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for pieces, want := range map[string]string{"a": "neither", "null": "neither", "-1": "neither", `"a" "b"`: "neither", "600000\n600000": "up to"} {
		if _, err := joinPieces(pieces); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", pieces, err, want)
		}
	}
}
