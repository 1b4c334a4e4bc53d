package contract

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pivi/test/luatest"
	"pivi/test/needs"
)

type lists struct {
	Commands []string
	Flags    map[string]bool
}

// listsOfPi reads what no RPC command tells from Pi's package.
func listsOfPi(t *testing.T) (found lists) {
	t.Helper()
	tools := needs.Pi(t)
	command := exec.CommandContext(t.Context(), tools.Node, "testdata/lists.mjs", tools.PiPackage)
	command.Env = []string{"HOME=" + t.TempDir()}
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &found)
	}
	if err != nil || !slices.Contains(found.Commands, "login") || !found.Flags["--model"] {
		t.Fatalf("reading Pi's lists: %v: %s", err, output)
	}
	return found
}

func TestThePluginKnowsEachCommandOfPisTerminal(t *testing.T) {
	t.Parallel()
	var missed []string
	luatest.Start(t).Exec(t, &missed, `
		local slash = require("pivi.session.slash")
		local session = { info = { commands = {} }, agent = { stored = true } }
		return vim.tbl_filter(function(name)
			return not slash.twins[name] and not slash.intercept(session, { text = "/" .. name })
		end, ...)`, listsOfPi(t).Commands)
	equal(t, "commands that would reach the model", strings.Join(missed, " "), "")
}

func TestThePluginKnowsWhichFlagsTakeAValue(t *testing.T) {
	t.Parallel()
	nvim := luatest.Start(t)
	flags := listsOfPi(t).Flags
	delete(flags, "--list-models") // Its value is optional, and it starts no session.
	for flag, want := range flags {
		var got bool
		nvim.Exec(t, &got, `return require("pivi.pi.arguments").value({ ..., "word" }, { ... }) == "word"`, flag)
		equal(t, flag+" takes a value", got, want)
	}
}

func TestATerminalCommandReachesTheModelAsText(t *testing.T) {
	p := shared(t)
	p.run("/model", says("What?"))
	equal(t, "the model's prompt", p.lastRequest().Prompt, "/model")
}

func TestGetCommandsNamesEachSource(t *testing.T) {
	p := own(t)
	p.write("review.md", "---\ndescription: Reviews\n---\nReview $1")
	p.write("tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy up")
	p.start("--prompt-template", "review.md", "--skill", "tidy")
	byName := map[string]any{}
	for _, command := range p.call("get_commands", nil).at("commands").list() {
		byName[command.at("name").String()] = command.any
	}
	value{byName}.has(t, "echo.source", "extension", "echo.description", "Says it back",
		"review.source", "prompt", "skill:tidy.source", "skill", "model", "null")
}

func TestStateAndStatsHaveWhatTheStatusShows(t *testing.T) {
	p := shared(t)
	p.run("Hi", says("Hello"))
	p.call("get_state", nil).has(t, "model.provider", "scripted", "model.id", "one", "model.input.0", "text", "thinkingLevel", "medium")
	p.call("get_session_stats", nil).has(t, "tokens.total", `[1-9]\d*`, "cost", "0", "contextUsage.percent", `[\d.]+`)
	p.call("get_available_thinking_levels", nil).has(t, "levels.0", "off")
}

func TestNoCommandThatThePluginSendsWritesTheSettings(t *testing.T) {
	p := own(t).start()
	before := p.read(p.settingsFile())
	p.run("Hi", says("Hello"))
	p.call("set_model", fields{"provider": "scripted", "modelId": "two"}).has(t, "id", "two")
	p.call("set_thinking_level", fields{"level": "high"})
	p.nth(1, "thinking_level_changed").has(t, "level", "high")
	p.call("set_session_name", fields{"name": "Kestrel"})
	p.call("bash", fields{"command": "true"})
	page := filepath.Join(p.Sandbox().Project(), "page.html")
	p.call("export_html", fields{"outputPath": page}).has(t, "path", page)
	for _, command := range []string{"clear_queue", "abort", "abort_bash", "new_session"} {
		p.call(command, nil)
	}
	p.stop()
	equal(t, "the settings", p.read(p.settingsFile()), before)
}

func TestTheCommandsForModesWriteTheSettings(t *testing.T) {
	p := own(t).start()
	p.call("set_auto_compaction", fields{"enabled": false})
	p.call("set_auto_retry", fields{"enabled": false})
	p.call("set_steering_mode", fields{"mode": "all"})
	p.call("set_follow_up_mode", fields{"mode": "all"})
	p.stop()
	decode([]byte(p.read(p.settingsFile()))).has(t,
		"compaction.enabled", "false", "retry.enabled", "false", "steeringMode", "all", "followUpMode", "all")
}

func TestOnlyTheScriptedModelIsOnOfferEvenWithAKey(t *testing.T) {
	p := own(t)
	p.Sandbox().Setenv("ANTHROPIC_API_KEY", "not-a-key")
	p.start()
	equal(t, "the providers", column(p.call("get_available_models", nil).at("models").list(), "provider"), "scripted scripted")
}

func TestTheLastOfARepeatedFlagCounts(t *testing.T) {
	p := own(t).start("--tools", "read,bash", "--tools", "ls", "--thinking", "low", "--thinking", "high")
	p.run("Hi", says("Hello"))
	equal(t, "the tools, with the extension's gone too", strings.Join(p.lastRequest().Tools, " "), "ls")
	equal(t, "the thinking level", p.lastRequest().Thinking, "high")
}

func TestPiEndsWithItsInputEvenInMidRun(t *testing.T) {
	p := own(t).start()
	p.hold("1", says("12"))
	p.stop()
	equal(t, "the exit's error", p.exit, nil)
}
