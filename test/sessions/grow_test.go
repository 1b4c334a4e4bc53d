package sessions

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"pivi/internal/pi/sessionfile"
)

func TestGrowGivesOneChainOfThatManyMessages(t *testing.T) {
	for _, count := range []int{0, 1, 14, 100, 2000} {
		var out bytes.Buffer
		if err := sessionfile.Grow(&out, []byte(fixture(t, "harbour")), count); err != nil {
			t.Fatal(err)
		}
		lines := linesOf(out.String())[1:]
		if len(lines) != count {
			t.Fatalf("%d messages, want %d", len(lines), count)
		}
		seen := map[string]bool{}
		parent := ""
		fresh := func(id string) {
			if seen[id] {
				t.Fatalf("the id %q is used twice", id)
			}
			seen[id] = true
		}
		for _, line := range lines {
			var entry struct {
				ID, ParentID string
				Message      struct {
					ToolCallID string
					Content    []struct{ Type, ID string }
				}
			}
			if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.ParentID != parent {
				t.Fatalf("%s does not follow %q (%v)", line, parent, err)
			}
			parent = entry.ID
			fresh(entry.ID)
			for _, block := range entry.Message.Content {
				if block.Type == "toolCall" {
					fresh(block.ID)
				}
			}
			if call := entry.Message.ToolCallID; call != "" && !seen[call] {
				t.Fatalf("the result %q has no call", call)
			}
		}
	}
}

func TestGrowRefusesARecordingWithNoMessages(t *testing.T) {
	err := sessionfile.Grow(io.Discard, []byte(fixture(t, "header-only")), 1)
	if err == nil || !strings.Contains(err.Error(), "no messages") {
		t.Fatalf("got %v", err)
	}
}
