package actionfile

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/replay"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestBadFiles(t *testing.T) {
	const good = "[{\"type\": \"key\", \"key\": \"up\"},\r\n"
	for text, want := range map[string]string{
		``:                                   "but it is empty",
		"// keys\n[]":                        `but it starts with "// keys`,
		`{"type": "wait"}`:                   "must be a JSON list",
		"\xff\xfe[\x00]\x00":                 "save it as UTF-8",
		"[]\n[]":                             "line 2: there is more after",
		strings.Repeat(" ", maxBytes) + "[]": "limit of 16 MiB",
		`[{"type": "wait"}`:                  "ends too soon",

		good + `]`:                                       "action 2 (line 2): bad JSON",
		good + `{"type": "key" "key": "up"}]`:            "action 2 (line 2): bad JSON",
		good + `{"type": "te`:                            "action 2 (line 2): bad JSON: it ends too soon",
		good + `null]`:                                   "action 2 (line 2): it must be an object",
		good + `{"key": "up"}]`:                          `it has no "type"`,
		good + `{"type": "press"}]`:                      `unknown type "press"`,
		good + `{"type": "key", "key": "upp"}]`:          `unknown key "upp"`,
		good + `{"type": "key", "key": 1}]`:              `"key" must be a string`,
		good + `{"type": "text", "data": "a"}]`:          `the type text has no field "data"`,
		good + `{"type": "input"}]`:                      `needs a "data"`,
		good + `{"type": "resize"}]`:                     "needs columns, rows or both",
		good + `{"type": "resize", "rows": "9"}]`:        `"rows" must be a whole number`,
		good + `{"type": "resize", "columns": 1001}]`:    "columns must be from 1 to 1000, not 1001",
		good + `{"type":"resize","columns":9,"rows":0}]`: "rows must be from 1 to 1000, not 0",
		good + `{"type": "wait", "ms": 60001}]`:          "from 1 to 60000 ms",
		good + `{"type": "model", "prompt": " "}]`:       `needs a "prompt"`,
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatIsWrittenIsReadAndWhatIsCutIsRefused(t *testing.T) {
	action := rapid.Custom(func(t *rapid.T) replay.Action {
		text := "x" + rapid.String().Draw(t, "text")
		number := rapid.IntRange(1, 1000).Draw(t, "number")
		return rapid.SampledFrom([]replay.Action{
			{Type: "input", Data: text}, {Type: "text", Text: text}, {Type: "key", Key: "Ctrl+Up", Label: text},
			{Type: "resize", Rows: number}, {Type: "wait", MS: number - 1}, {Type: "model", Prompt: text, Thinking: "off"},
		}).Draw(t, "action")
	})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(action, 1, 5).Draw(t, "actions")
		written, _ := json.MarshalIndent(want, "", "\t")
		got, err := Read(strings.NewReader("\uFEFF" + strings.ReplaceAll(string(written), "\n", "\r\n\r\n") + "\r\n"))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		cut := written[:rapid.IntRange(0, len(written)-1).Draw(t, "cut")]
		if _, err := Read(strings.NewReader(string(cut))); err == nil {
			t.Fatalf("%q was taken", cut)
		}
	})
}
