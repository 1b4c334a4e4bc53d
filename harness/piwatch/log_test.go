package piwatch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAFailureGetsTheNewestStackOfItsOwnPi(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), logName))
	if err == nil {
		_, err = file.WriteString(`{"kind": "stack", "pid": 1, "text": "oops", "stack": "    at older"}
{"kind": "stack", "pid": 1, "text": "oops", "stack": "    at newest"}
{"kind": "stack", "pid": 1, "text": "unrelated", "stack": "    at unrelated"}
{"kind": "stack", "pid": 2, "text": "oops", "stack": "    at another Pi"}
{"kind": "result", "pid": 1, "failed": true, "text": "Error: oops"}
{"kind": "result", "pid": 3, "failed": true, "text": "oops"}
{"kind": "stack", "pid": 1, "text": "oops", "stack": "    at later"}
`)
	}
	if err != nil {
		t.Fatal(err)
	}
	calls := &ToolCalls{log: newMonitorLog(file)}
	calls.log.close()
	var texts []string
	for _, found := range calls.Faults(2) {
		texts = append(texts, found.Text)
	}
	if diff := cmp.Diff([]string{"Error: oops\n    at newest", "oops"}, texts); diff != "" {
		t.Error(diff)
	}
}
