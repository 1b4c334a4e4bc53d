package report

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func savedIn(t testing.TB, result Result) string {
	t.Helper()
	dir := t.TempDir()
	result.Conclude()
	if err := result.Save(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestMergedShardsKeepTheirTraces(t *testing.T) {
	var dirs []string
	for _, index := range []int{2, 1} {
		scenario := Scenario{Location: fmt.Sprint("a.feature:", index), Status: Pass, Trace: fmt.Append(nil, "trace ", index)}
		dirs = append(dirs, savedIn(t, Result{Shard: &Shard{Index: index, Count: 2, Total: 2}, Scenarios: []Scenario{scenario}}))
	}
	merged, err := Merge(dirs)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprintf("%s", merged.traces().Traces); got != "[trace 1 trace 2]" {
		t.Errorf("traces = %s", got)
	}
	if data, err := os.ReadFile(filepath.Join(dirs[0], jsonFile)); err != nil || bytes.Contains(bytes.ToLower(data), []byte("trace")) {
		t.Errorf("report.json: %v, %s", err, data)
	}

	path := filepath.Join(dirs[0], tracesFile)
	for _, content := range []string{"{", `{"format":2,"traces":[null]}`, `{"format":1,"traces":[]}`} {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Merge(dirs); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("with %s: %v", content, err)
		}
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if _, err := Merge(dirs); err != nil {
		t.Errorf("with the file deleted: %v", err)
	}
}
