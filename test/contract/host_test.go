package contract

import (
	"os"
	"path/filepath"
	"testing"
)

// companion/host/pi_insides.ts relies on each of these.
func TestPisTerminalModeServesASessionInRPCModeWithoutBeingStarted(t *testing.T) {
	first, _ := filepath.Abs("../../companion/first.ts")
	p := own(t)
	p.must(os.WriteFile(filepath.Join(p.Sandbox().AgentDir(), "keybindings.json"), []byte(`{"app.tools.expand": "ctrl+y"}`), 0o600))
	p.start(append([]string{"--extension", first}, fixture("host.ts")...)...)
	for index, trial := range [][2]string{
		{"missing", ""},
		{"mode", "tui"},
		{"keys", "ctrl+y"},
		{"theme", "light"},
		{"footer", "key,text"},
		{"registered", "note mark alt+z function,function,function"},
		{"resolved", "true,false"},
		{"custom", "Asking k undefined undefined"},
		{"screens", "true,true,true,true undefined"},
		{"page", "true 0"},
		{"secret", "•••••••••• false Saved API key for Groq"},
		{"overlay", "25 80 20 true"},
	} {
		p.prompt("/try "+trial[0], "steer")
		equal(t, trial[0], p.nth(index+1, "extension_ui_request").at("message").String(), trial[1])
	}
}
