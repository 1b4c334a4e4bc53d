package pirpc

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestARecordIsFoundBehindAnyNoise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.StringMatching(`[^\n{]*`).Draw(t, "noise")
		text := rapid.String().Draw(t, "text")
		quoted, _ := json.Marshal(text)
		line := noise + `{"id":7,"type":"response","title":{"type":"x"},"error":` + string(quoted) + "}"
		record := Parse([]byte(line + "\n"))
		if record.Type != "response" || string(record.ID) != "7" || record.Error != text || string(record.Raw) != line {
			t.Fatalf("%q gave %+v", line, record)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, noise := range []string{"", "text", `{"id":1}`, `a {"type":"log"} {"id":`, `{"a":`, "\x00\xff"} {
		f.Add(noise, `{"type":"x"}`, true)
		f.Add(noise, "é\u2028", false)
	}
	f.Fuzz(func(t *testing.T, noise, text string, idFirst bool) {
		if record := Parse([]byte(noise + "\n")); string(record.Raw) != noise {
			t.Fatalf("%q was kept as %q", noise, record.Raw)
		}
		text = strings.ToValidUTF8(text, "?")
		quoted, _ := json.Marshal(text)
		opening := map[bool]string{true: `{"id":7,"type":"response"`, false: `{"type":"response","id":7`}[idFirst]
		line := noise + opening + `,"data":{"id":8,"type":"inner"},"error":` + string(quoted) + "}"
		record := Parse([]byte(line))
		if strings.Count(noise, "{") < 8 && (record.Type != "response" || string(record.ID) != "7" || record.Error != text) {
			t.Fatalf("%q gave %+v", line, record)
		}
	})
}
