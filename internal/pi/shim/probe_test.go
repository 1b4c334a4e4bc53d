package shim

import "testing"

func TestADialogsReplyTakesAFurtherProbe(t *testing.T) {
	for line, want := range map[string]int{
		`{"type":"extension_ui_response","id":"1"}`: 2,
		`{"type":"get_state"}`:                      1,
	} {
		child := Child{probe: probe{answered: -1}}
		child.probe.begin(0)
		child.note([]byte(line), true)
		child.probe.end(nil)
		probes := 0
		for ; child.probe.answered != 1 && probes < 5; probes++ {
			child.probe.begin(1)
			child.probe.end(nil)
		}
		if probes != want {
			t.Errorf("after %s it takes %d probes, not %d", line, probes, want)
		}
	}
}
