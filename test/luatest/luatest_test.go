package luatest_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestEditorKeepsToItsOwnHome(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "secret")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	nvim := luatest.Start(t)

	var folders []string
	nvim.Exec(t, &folders, `return vim.tbl_map(vim.fn.stdpath, { "config", "data", "state", "cache", "run" })`)
	for _, folder := range folders {
		if !strings.HasPrefix(folder, nvim.Home) {
			t.Errorf("%s is outside %s", folder, nvim.Home)
		}
	}
	var key any
	if nvim.Exec(t, &key, `return vim.env.ANTHROPIC_API_KEY`); key != nil {
		t.Errorf("the editor sees the key %v", key)
	}
}

func TestRepositoryIsOnTheRuntimePath(t *testing.T) {
	t.Chdir(t.TempDir())
	var found []string
	luatest.Start(t).Exec(t, &found, `return vim.api.nvim_get_runtime_file("go.mod", true)`)
	if len(found) != 1 {
		t.Errorf("found %q", found)
	}
}

func TestAnyBytesReachLuaAndComeBack(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		sent := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		var got struct {
			Text   string `json:"text"`
			Length int    `json:"length"`
		}
		nvim.Exec(t, &got, `local text = ...; return { text = text, length = #text }`, sent)
		if got.Text != sent || got.Length != len(sent) {
			t.Fatalf("sent %q, got %+v", sent, got)
		}
	})
}

type failureRecorder struct{ message string }

func (*failureRecorder) Helper() {}

func (r *failureRecorder) Fatalf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
}

func TestLuaErrorFailsTheTest(t *testing.T) {
	var recorder failureRecorder
	luatest.Start(t).Exec(&recorder, nil, `error("out of cheese")`)
	if !strings.Contains(recorder.message, "out of cheese") {
		t.Errorf("failure = %q", recorder.message)
	}
}
