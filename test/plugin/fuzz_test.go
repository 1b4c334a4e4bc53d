package plugin

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pivi/test/luatest"
)

//go:embed testdata/fuzzed.lua
var fuzzedLua string

// cutEvery cuts text between any bytes.
func cutEvery(text string, size uint8) []string {
	pieces := []string{""}
	for piece := range slices.Chunk([]byte(text), int(size)+1) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

// Go replaces a lone surrogate, which pivi keeps as bytes, and vim.json holds a whole number to 64 bits.
var readDifferently = regexp.MustCompile(`\\u[dD][89a-fA-F]|[^.\d]\d{19}`)

// goObject reads an object on whose meaning Go and pivi must agree.
func goObject(source string) (object map[string]any) {
	if !utf8.ValidString(source) || readDifferently.MatchString(source) || strings.Count(source, "[")+strings.Count(source, "{") > 64 ||
		json.Unmarshal([]byte(source), &object) != nil {
		return nil
	}
	return object
}

// leaves is the twin of the function of that name in testdata/fuzzed.lua.
func leaves(value any, path string, found map[string]any) map[string]any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			leaves(member, fmt.Sprintf("%s/x%X", path, key), found)
		}
	case []any:
		for i, member := range value {
			leaves(member, fmt.Sprintf("%s/%d", path, i+1), found)
		}
	case float64:
		found[path] = math.Mod(value, 1e9) + math.Pi
	case string, bool:
		found[path] = value
	}
	return found
}

func FuzzFraming(f *testing.F) {
	const delta = `{"type":"message_update","usage":{"cost":{}},"assistantMessageEvent":{"type":"text_delta","delta":"a"}}`
	for _, line := range []string{
		delta, delta + "\r", delta[:len(delta)-1] + "x", `{"id":"1","type":"response","data":[null,-1.5e3,{"":true,"a":null}]}`,
		`{"type":"x","text":"\ud83d \ud83d\ude42 \\ud83d"}`, `{"type":"é\u0000\n\/"}`, `{"type":7}`, "", " ", "null",
	} {
		f.Add("", line, uint8(0))
		f.Add(`noise {"id":1} {"type"`, line, uint8(6))
	}
	nvim := luatest.Start(f)
	f.Fuzz(func(t *testing.T, noise, line string, size uint8) {
		var got struct {
			Lines         []string
			Alone, Behind map[string]any
			Noise         string
		}
		stream := line + "\n" + noise + line + "\n"
		nvim.Exec(t, &got, fuzzedLua, "framing", cutEvery(stream, size), noise, line)
		if want := strings.Split(stream[:len(stream)-1], "\n"); !slices.Equal(got.Lines, want) {
			t.Fatalf("the lines are %q, want %q", got.Lines, want)
		}
		object := goObject(line)
		if _, isRecord := object["type"].(string); !isRecord {
			return
		}
		want := leaves(object, "", map[string]any{})
		// Of a delta, only the event is read.
		withoutUsage := cmpopts.IgnoreMapEntries(func(path string, _ any) bool {
			return object["type"] == "message_update" && !strings.HasPrefix(path, fmt.Sprintf("/x%X", "assistantMessageEvent"))
		})
		if diff := cmp.Diff(want, got.Alone, withoutUsage); diff != "" {
			t.Fatalf("(-Go +pivi):\n%s", diff)
		}
		if (strings.HasPrefix(line, `{"type"`) || strings.HasPrefix(line, `{"id"`)) && strings.Count(noise, "{") < 8 {
			if diff := cmp.Diff(want, got.Behind, withoutUsage); diff != "" || strings.TrimSpace(got.Noise) != strings.TrimSpace(noise) {
				t.Fatalf("behind the noise %q (-Go +pivi):\n%s", got.Noise, diff)
			}
		}
	})
}

func FuzzPartialJSON(f *testing.F) {
	for _, source := range []string{
		`{"path":"a\\b","edits":[{"oldText":"é\u00e9\n","newText":""},null,[]],"n":-1.5E+3,"t":true,"z":null}`,
		`{"a":"\ud83d\ude42\ud83d","a":1}`, `{"a":1,"a":null}`, `{"a":"\x\u12"}`, `{1:2,[]}]]`, strings.Repeat("[", 70),
		`{"n":100000000000000000000}`, `{"n":0.` + strings.Repeat("1", 300) + `}`,
	} {
		f.Add(source, uint8(0))
		f.Add(source, uint8(4))
	}
	nvim := luatest.Start(f)
	f.Fuzz(func(t *testing.T, source string, size uint8) {
		var got map[string]any
		nvim.Exec(t, &got, fuzzedLua, "partial_json", cutEvery(source, size))
		// A number of 400 bytes or more is not held until its end.
		if object := goObject(source); object != nil && !longNumber.MatchString(source) {
			if diff := cmp.Diff(leaves(object, "", map[string]any{}), got); diff != "" {
				t.Fatalf("(-Go +pivi):\n%s", diff)
			}
		}
	})
}

var longNumber = regexp.MustCompile(`[\d.eE+-]{400}`)

func FuzzPlain(f *testing.F) {
	codes := []string{"\x1b[m", "\x1b[1;38:5:9m", "\x1b[?25l", "\x1b[2 q", "\x1b]0;title\a", "\x1b]8;;url\x1b\\", "\x1b(B\x1b[m"}
	for code := range codes {
		f.Add("a\r\n[1m", "\\é\u009b\r\n", uint8(code))
	}
	f.Add("\x1b]0;open\nline\a", "\x1b\x1b[m[m\x1b[3", uint8(0))
	nvim := luatest.Start(f)
	f.Fuzz(func(t *testing.T, before, after string, code uint8) {
		var got struct{ Plain, Line string }
		output := before + codes[int(code)%len(codes)] + after
		nvim.Exec(t, &got, fuzzedLua, "plain", output)
		want := strings.TrimSuffix(strings.ReplaceAll(before+after, "\r\n", "\n"), "\n")
		if !strings.Contains(want, "\x1b") && got.Plain != want {
			t.Fatalf("%q became %q, want %q", output, got.Plain, want)
		}
		if lost := strings.Count(output, "\n") - strings.Count(got.Plain, "\n"); lost != 0 && lost != 1 {
			t.Fatalf("%q lost lines: %q", output, got.Plain)
		}
		if strings.ContainsFunc(got.Line, unicode.IsControl) || utf8.ValidString(output) && !utf8.ValidString(got.Line) {
			t.Fatalf("%q gave the line %q", output, got.Line)
		}
	})
}
