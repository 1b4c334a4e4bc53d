package model

import (
	"iter"
	"testing"
	"testing/synctest"
	"time"
)

func TestAReplyBeginsAfterTheLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := NewScript(func() {})
		script.SetLatency(time.Second)
		asked := time.Now()
		var waited time.Duration
		script.Play(t.Context(), Request{}, func(Reply, iter.Seq[Delta]) { waited = time.Since(asked) })
		if waited != time.Second {
			t.Errorf("the reply began after %v of the test's own clock", waited)
		}
	})
}
