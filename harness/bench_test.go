package harness_test

import (
	"testing"

	"pivi/harness"
	"pivi/internal/worldtest"
)

// BenchmarkScenario times a whole world. "own caches" is the baseline for "shared caches".
func BenchmarkScenario(b *testing.B) {
	turn := func(w *worldtest.World) {
		w.Reply(harness.Reply{Text: "hello"})
		w.Must(w.Nvim().Run(b.Context(), "Ask go"))
		w.Must(w.Idle(b.Context()))
	}
	for _, c := range []struct {
		name     string
		ownCache bool
		steps    func(*worldtest.World)
	}{
		{"empty", false, func(*worldtest.World) {}},
		{"editor", false, func(w *worldtest.World) { w.Nvim() }},
		{"shared caches", false, turn},
		{"own caches", true, turn},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := harness.Config{Tools: worldtest.Tools(b), Plugins: []string{testdata("client")}}
			for b.Loop() {
				if c.ownCache {
					config.Tools.Cache = b.TempDir()
				}
				w := worldtest.New(b, config)
				c.steps(w)
				w.End()
			}
		})
	}
}
