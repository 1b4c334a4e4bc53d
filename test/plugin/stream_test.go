package plugin

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/harness"
	"pivi/test/luatest"
	"pivi/test/worldtest"
)

//go:embed testdata/play_stream.lua
var playStreamLua string

// drawPieces cuts text between any bytes.
func drawPieces(t *rapid.T, text string) (pieces []string) {
	sizes := rapid.SliceOfN(rapid.IntRange(1, max(len(text)/4, 1)), 1, 8).Draw(t, "sizes")
	for i := 0; text != ""; i++ {
		size := min(sizes[i%len(sizes)], len(text))
		pieces = append(pieces, text[:size])
		text = text[size:]
	}
	return append(pieces, "")
}

func runEventsExtension() []string {
	path, _ := filepath.Abs("testdata/run_events.ts")
	return []string{path}
}

func TestAnyCuttingOfPisOutputGivesTheSameTranscript(t *testing.T) {
	// The model's deltas are twelve UTF-16 units long, so some of these emoji are cut in half.
	const odd = "elevenchars🙂 a\u2028b nul\x00here\n🙂🙂🙂🙂🙂🙂🙂.🙂🙂🙂🙂🙂🙂🙂"
	arguments, _ := json.Marshal(map[string]string{"content": odd, "path": "odd.txt"})
	w := worldtest.New(t, harness.Config{Extensions: runEventsExtension()})
	w.Reply(harness.Reply{Thinking: "Hm", Calls: []harness.Call{{Tool: "write", Arguments: string(arguments)}}}, harness.Reply{Text: odd})
	w.Turn("Begin")
	var output strings.Builder
	for _, record := range w.Pis().All()[0].Records() {
		if !record.ToPi {
			output.WriteString(strings.TrimSuffix(string(record.Line), "\n") + "\n")
		}
	}
	w.End()

	type result struct {
		Text            string
		Noise, Streamed []string
	}
	var whole result
	nvim := luatest.Start(t)
	nvim.Exec(t, &whole, playStreamLua, []string{output.String()}, []int{})
	if !strings.Contains(output.String(), `\ud83d"`) || strings.Count(whole.Text, odd) != 2 ||
		!slices.Equal(whole.Streamed, []string{"Hm", odd, odd}) || !slices.Contains(whole.Noise, "noise with no end of line 🙂") {
		t.Fatalf("uncut, the output gives %q", whole)
	}
	rapid.Check(t, func(t *rapid.T) {
		pieces := drawPieces(t, output.String())
		var cut result
		pause := rapid.Map(rapid.IntRange(0, 40), func(part int) int { return part * len(pieces) / 40 })
		nvim.Exec(t, &cut, playStreamLua, pieces, rapid.SliceOfN(pause, 1, 3).Draw(t, "pauses"))
		if diff := cmp.Diff(whole, cut); diff != "" {
			t.Fatalf("(-whole +cut):\n%s", diff)
		}
	})
}
