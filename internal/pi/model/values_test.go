package model

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) {
	rapidseed.Set()
	m.Run()
}

func scriptWith(t rapid.TB, pattern string, reply Reply) *Script {
	script := NewScript(func() {})
	value, err := NewValue("v", "tool", pattern)
	if err != nil {
		t.Fatal(err)
	}
	script.Name(value)
	if err := script.Add(reply); err != nil {
		t.Fatal(err)
	}
	return script
}

// answered plays one request, and returns it as recorded, with the text that was streamed.
func answered(t *testing.T, script *Script, messages ...Message) (request Request, streamed string) {
	script.Play(t.Context(), Request{Messages: messages}, func(_ Reply, deltas iter.Seq[Delta]) {
		for delta := range deltas {
			streamed += delta.Text
		}
	})
	return script.Requests()[0], streamed
}

func TestAnyValueArrivesAsItWas(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`"`, `\`, "\n", " ", "{{v}}", "$1", "🍐", "\x00", "a"})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(r, "value"), "")
		script := scriptWith(r, `(?s)<(.*)>`, Reply{Text: "{{v}}{{w}}", Calls: []Call{{Tool: "t", Arguments: "{\n\"a\": \"\\\" {{v}} {{w}}\"}"}}})
		request, streamed := answered(t, script, Message{Tool: "tool", Text: "<old>"}, Message{Tool: "tool", Text: "<" + text + ">"})
		var arguments struct{ A string }
		err := json.Unmarshal([]byte(request.Reply.Calls[0].Arguments), &arguments)
		if err != nil || arguments.A != `" `+text+" {{w}}" || streamed != text+"{{w}}"+request.Reply.Calls[0].Arguments {
			r.Fatalf("got %+v, streamed as %q (%v)", request.Reply, streamed, err)
		}
	})
}

func TestAValueThatCannotBeUsedIsAProblem(t *testing.T) {
	for want, messages := range map[string][]Message{
		`id (\S+) in the newest result of "tool", which is "none"`: {{Tool: "tool", Text: "id 1"}, {Tool: "tool", Text: "none"}},
		`has results only of ["other"]`:                            {{Text: "id 1"}, {Tool: "other", Text: "id 1"}},
		`"1,\"b\":2" is no number`:                                 {{Tool: "tool", Text: `id 1,"b":2`}},
	} {
		script := scriptWith(t, `id (\S+)`, Reply{Calls: []Call{{Tool: "t", Arguments: `{"a": {{v}}}`}}})
		if request, _ := answered(t, script, messages...); request.Reply != nil || !strings.Contains(request.Problem, want) {
			t.Errorf("got %v and %q, want %q", request.Reply, request.Problem, want)
		}
	}
}

func TestWhatNeverTookEffectIsUnused(t *testing.T) {
	script := scriptWith(t, `(x)`, Reply{Text: "{{w}}"})
	answered(t, script)
	script.Declare(Model{Provider: "a", ID: "early"})
	script.Arguments(nil, nil)
	script.Declare(Model{Provider: "a", ID: "late"})
	if err := script.Use(Usage{}); err != nil {
		t.Fatal(err)
	}
	want := []string{
		"a count of tokens, which no reply followed", `the value "v", since no later reply has {{v}}`,
		`the step that sets up the model "a/late", after which no Pi started`,
	}
	if got := script.Unused(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
