package model

import (
	"iter"
	"strings"
	"testing"
)

func TestACallThatIsNotToRunNeverGoesOverTheWire(t *testing.T) {
	script := NewScript(func() {})
	if err := script.Add(Reply{Calls: []Call{{Tool: "bash", Arguments: "{}", Result: &Result{Text: "ok"}}}}); err != nil {
		t.Fatal(err)
	}
	script.Play(t.Context(), Request{HTTP: &HTTP{}}, func(reply Reply, _ iter.Seq[Delta]) {
		if len(reply.Calls) > 0 {
			t.Errorf("it went out: %v", reply)
		}
	})
	if problem := script.Requests()[0].Problem; !strings.Contains(problem, "on the wire every call runs") {
		t.Errorf("the request's problem is %q", problem)
	}
}
