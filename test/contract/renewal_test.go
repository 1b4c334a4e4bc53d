package contract

import (
	"os"
	"path/filepath"
	"testing"
)

func TestANewSessionReadsTheLoginAgainButKeepsExtensionsModules(t *testing.T) {
	p := own(t)
	extension := filepath.Join(p.Sandbox().Project(), "login.ts")
	p.must(os.WriteFile(extension, []byte(`let sessions = 0;
export default function (pi) {
  pi.on("session_start", async (_, ctx) => {
    const { configured } = ctx.modelRegistry.getProviderAuthStatus("groq");
    pi.setSessionName(++sessions + " " + configured);
  });
}`), 0o600))
	p.start("--extension", extension).call("get_state", nil).has(t, "sessionName", "1 false")
	for _, each := range [][2]string{{`{"groq": {"type": "api_key", "key": "made-up"}}`, "2 true"}, {`{}`, "3 false"}} {
		p.must(os.WriteFile(filepath.Join(p.Sandbox().AgentDir(), "auth.json"), []byte(each[0]), 0o600))
		p.call("new_session", nil)
		p.call("get_state", nil).has(t, "sessionName", each[1])
	}
}
