package contract

import (
	"strconv"
	"testing"
	"time"
)

func TestAMoveToAPromptOrToAnExtensionsMessageEndsAtItsParent(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	p.prompt("/note", "steer")
	entries := p.call("get_entries", nil)
	for _, entry := range []value{entries.at("entries.-1"), entries.at("entries.-4")} {
		p.prompt("/goto "+entry.at("id").String(), "steer")
		p.call("get_entries", nil).has(t, "leafId", entry.at("parentId").String())
	}
	entries.has(t, "entries.-1.type", "custom_message", "entries.-4.message.role", "user")
}

func TestAnEntryAfterAMoveMakesItLast(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	first := p.call("get_entries", nil).at("leafId").String()
	p.run("Two", says("2"))
	p.prompt("/goto "+first, "steer")
	p.prompt("/note", "steer")
	p.open(p.sessionFile())
	p.run("Three", says("3"))
	for _, message := range p.lastRequest().Messages {
		if message.Text == "Two" {
			t.Error("the model was sent the branch that was left")
		}
	}
	p.call("get_entries", nil).has(t, "entries.-4.type", "custom", "entries.-4.parentId", first)
}

func TestAnAnswersTimeIsInMillisecondsAndComesBeforeItsCallsRun(t *testing.T) {
	p := shared(t)
	start := time.Now().UnixMilli()
	p.run("Go", calls("bash", `{"command": "node -p 'Date.now()' | tr -d '\\n'"}`), says("Done"))
	entries := p.call("get_entries", nil)
	said, err := strconv.ParseFloat(entries.at("entries.-3.message.timestamp").String(), 64)
	p.must(err)
	ran, err := strconv.ParseFloat(entries.at("entries.-2.message.content.0.text").String(), 64)
	p.must(err)
	if said < float64(start) || said >= ran {
		t.Errorf("the prompt was sent at %d, the answer is from %.0f, and its call ran at %.0f", start, said, ran)
	}
}
