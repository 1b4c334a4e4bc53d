package harness

import "pivi/internal/toolchain"

// Tools returns the world's tools. Its Pi is the sandbox's own pi command, which has the scripted model.
func (w *World) Tools() toolchain.Tools {
	tools := w.config.Tools
	tools.Pi = []string{w.sandbox.path("bin", "pi")}
	return tools
}
