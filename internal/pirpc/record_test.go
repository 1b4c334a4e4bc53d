package pirpc

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
)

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
