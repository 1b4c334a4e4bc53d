package plugin

import (
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/guards"
	"pivi/harness"
	"pivi/internal/term/screen"
	"pivi/steps"
	"pivi/test/luatest"
	"pivi/test/worldtest"
)

var (
	//go:embed testdata/enter_transcript.lua
	enterTranscriptLua string
	//go:embed testdata/transcript_look.lua
	transcriptLookLua string
)

var repositoryFolder, _ = filepath.Abs("../..")

// talker plays the user of a conversation.
type talker struct {
	*worldtest.World
	t *testing.T
}

func (u talker) enter(command string) {
	u.Must(u.Nvim().Run(u.t.Context(), command))
	u.Must(u.Settle(u.t.Context()))
}

func (u talker) ask(replies ...harness.Reply) {
	u.Reply(replies...)
	u.enter("Pi ask Go on")
}

func (u talker) abortAfter(text string, reply harness.Reply) {
	u.Model().Hold(text)
	u.ask(reply)
	u.enter("Pi abort")
}

var talkerTurns = map[string]func(u talker, words string){
	"thinking": func(u talker, words string) { u.ask(harness.Reply{Thinking: words + "\nmore", Text: words}) },
	"parallel and failed calls": func(u talker, words string) {
		u.Pis().Calls.AllowFailure("bash", "exited with code 2")
		u.Pis().Calls.AllowFailure("absent", "not found")
		u.ask(harness.Reply{Text: words, Calls: []harness.Call{
			{Tool: "bash", Arguments: `{"command": "seq 3; exit 2"}`},
			{Tool: "read", Arguments: `{"path": "a.lua"}`},
			{Tool: "edit", Arguments: `{"path": "b.lua", "edits": [{"oldText": "1", "newText": "2"}]}`},
			{Tool: "absent", Arguments: `{}`},
		}}, harness.Reply{})
	},
	"an abort in text": func(u talker, words string) { u.abortAfter("STOP", harness.Reply{Text: words + " STOP never"}) },
	"an abort in arguments": func(u talker, words string) {
		u.abortAfter("STOP", harness.Reply{Text: words, Calls: []harness.Call{{Tool: "write", Arguments: `{"path": "c", "content": "a\nSTOP never"}`}}})
	},
	"an error":   func(u talker, words string) { u.ask(harness.Reply{Text: words, Failure: "invalid key"}) },
	"a retry":    func(u talker, words string) { u.ask(harness.Reply{Failure: "overloaded"}, harness.Reply{Text: words}) },
	"a shell":    func(u talker, _ string) { u.enter(`Pi bash printf 'a\r\n\033[1mb\n'; exit 1`) },
	"a note":     func(u talker, _ string) { u.enter("Pi /memo Remember") },
	"compaction": func(u talker, words string) { u.ask(harness.Reply{Text: words + "."}); u.enter("Pi compact") },
}

type transcriptLook struct {
	Lines, Folds []string
	Screen       [][]screen.Cell
}

// look shows the transcript alone, from its start.
func (u talker) look() (look transcriptLook) {
	u.Eval(enterTranscriptLua)
	u.enter("normal! gg")
	u.Must(u.Nvim().Lua(u.t.Context(), transcriptLookLua, &look))
	rows := u.Screen().Rows
	look.Screen = rows[:len(rows)-10] // The status lines and the prompt are below.
	return look
}

func TestAConversationLooksTheSameLiveAndRestored(t *testing.T) {
	luatest.DependOn(t, "plugin", "lua")
	words := rapid.StringMatching("(word |🙂|日本|\n|\n\n|\r\n|\\*\\*bold\\*\\*|\n# Head\n|\n- item|\n```lua\nlocal a\n```\n){1,6}")
	// Each script has every kind of turn, in an order of its own.
	order := rapid.Permutation(slices.Sorted(maps.Keys(talkerTurns)))
	for seed := range 3 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u := talker{worldtest.New(t, harness.Config{
				Plugins: []string{repositoryFolder}, Extensions: runEventsExtension(), Hooks: steps.Hooks(),
			}), t}
			u.Must(u.Sandbox().Settings.Set(`{"compaction": {"keepRecentTokens": 1}, "retry": {"baseDelayMs": 1}}`))
			u.Must(u.Sandbox().WriteFile("a.lua", []byte("return 1\n")))
			u.Must(u.Sandbox().WriteFile("b.lua", []byte("return 1\n")))
			u.Must(u.Resize(t.Context(), 100, 400))
			for i, name := range order.Example(seed) {
				t.Log(name)
				talkerTurns[name](u, words.Example(seed*100+i))
			}
			live := u.look()
			for _, text := range []string{"Aborted", "invalid key", "The gist", "Remember", "no result", "+1 -1", "exited with code 1"} {
				if !strings.Contains(strings.Join(live.Lines, "\n"), text) {
					t.Errorf("the live transcript lacks %q:\n%s", text, strings.Join(live.Lines, "\n"))
				}
			}
			u.enter("Pi stop")
			u.enter("Pi resume")
			if diff := cmp.Diff(live, u.look()); diff != "" || len(u.Pis().All()) != 2 {
				t.Errorf("with %d Pis (-live +restored):\n%s", len(u.Pis().All()), diff)
			}
			if violations := guards.Check(u.End()); len(violations) > 0 {
				t.Errorf("violations: %q", violations)
			}
		})
	}
}
