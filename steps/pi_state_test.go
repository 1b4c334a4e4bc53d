package steps

import (
	"strings"
	"testing"

	"pivi/internal/feature"
	"pivi/internal/term/screen"
)

func init() {
	actions = append(actions,
		inTerminal, inPivi, `Pi starts`, `Pi is prompted with:`, `Pi runs the user's command "ls"`, `Pi quits`, `Pi is restarted`,
		`the environment variable "API_TOKEN" is "abc"`, `Pi has the flags "--plan --thinking high"`,
		`Pi starts a new session`, `Pi forks the session at "Hi"`, `Pi moves in the session's tree to "Hello."`,
		`Pi compacts the session`, `Pi reloads`, `Pi is aborted`, `Pi is steered with "Use Go"`, `Pi is given the follow-up "Now test it"`,
		`Pi starts the command "/listen 5"`, `the terminal sends "\e[<64;5;5M" to Pi`, `the model takes 50 ms to begin each reply`,
		`Pi switches to the model "two"`, `Pi switches to the thinking level "high"`, `Pi's extensions get the event "job:done" with:`,
	)
	stories["an extension in the terminal"] = []stage{{
		given: []string{`Pi has the extension "fixtures/observed.ts"`, inTerminal, `Pi is prompted with "/show"`, `Pi is prompted with "/show"`},
		wrong: map[string]string{
			`Pi notified "Aground"`:                         "warning: Shallow",
			`Pi notified the warning "Aground"`:             "1 warning(s)",
			`Pi notified the error "Aground"`:               "1 error(s)",
			`Pi notified "Shown" 0 times`:                   "seen: 2",
			`Pi did not notify "Shown"`:                     "seen: 2",
			`Pi logged "figs"`:                              "all is shown",
			`Pi did not log "all is shown"`:                 "not to contain",
			`Pi reports the error "figs"`:                   inVain,
			`Pi's status shows "figs"`:                      "| 3 fathoms",
			`Pi's status does not show "3 fathoms"`:         "| 3 fathoms",
			`Pi's widget shows "figs"`:                      "| Buy rope",
			`Pi's widget does not show "Buy rope"`:          "| Buy rope",
			`Pi's title shows "figs"`:                       "Sailing",
			`Pi's title does not show "Sailing"`:            "Sailing",
			`Pi's editor shows "figs"`:                      `"A draft"`,
			`Pi's editor does not show "A draft"`:           `seen: "A draft"`,
			`Pi has the command "figs"`:                     `"show"`,
			`Pi does not have the command "show"`:           `"hide"`,
			`Pi has the active tool "figs"`:                 `["read"]`,
			`Pi does not have the active tool "read"`:       `["read"]`,
			`Pi's model is "two"`:                           "scripted/one",
			`Pi's model is not "scripted/one"`:              `seen: "scripted/one"`,
			`Pi's thinking level is "high"`:                 "medium",
			`Pi's thinking level is not "medium"`:           `seen: "medium"`,
			`Pi's session is named "Figs"`:                  "Voyage",
			`Pi's session is not named "Voyage"`:            `seen: "Voyage"`,
			`Pi has the entry "figs" with ""`:               "| log",
			`Pi does not have the entry "log" with ""`:      `"count":2`,
			`Pi has the message "figs" with ""`:             "signal: Two flags",
			`Pi does not have the message "signal" with ""`: "signal: Two flags",

			`an extension emitted "figs" with ""`:     `shown {"line"`,
			`no extension emitted "shown" with ""`:    `expected no event`,
			`Pi wrote "figs" to its terminal`:         "bytes without that",
			`Pi did not write "Look" to its terminal`: "it has",
			`the terminal's bell rang 0 times`:        "seen: 2",
			`Pi starts the command "/figs"`:           "no extension has the command /figs",

			`Pi starts`:                         "restarted",
			`Pi is aborted`:                     "cannot abort: nothing is going",
			`Pi is steered with "Left"`:         "no run is going",
			`Pi forks the session at "figs"`:    `no message holds "figs"`,
			`Pi compacts the session`:           "keepRecentTokens",
			`Pi switches to the model "three"`:  "scripted/one, scripted/two",
			`"Two flags" is highlighted as "x"`: "no colour of Pi's theme",
		},
		near: map[string]string{
			`Pi notified "shown"`:                                "info: Shown",
			`Pi notified the warning "Shown"`:                    "seen: 0",
			`Pi notified the error "Shallow"`:                    "seen: 0",
			`Pi notified "Shown" 3 times`:                        "seen: 2",
			`Pi did not notify "allow"`:                          "seen: 2",
			`Pi logged "Two flags"`:                              "all is shown",
			`Pi did not log " "`:                                 vacuous,
			`Pi reports the error "Shallow"`:                     inVain,
			`Pi's status shows "depth"`:                          "| 3 fathoms",
			`Pi's status does not show "0 marks\n3"`:             "| 3 fathoms",
			`Pi's widget shows "3 fathoms"`:                      "| Buy rope",
			`Pi's widget does not show "drawn chart"`:            "A drawn chart",
			`Pi's title shows "sailing"`:                         "Sailing",
			`Pi's title does not show "; north"`:                 "Sailing",
			`Pi's editor shows "/show"`:                          `"A draft"`,
			`Pi's editor does not show "draf"`:                   `"A draft"`,
			`Pi has the command "sho"`:                           `"show"`,
			`Pi does not have the command "/show"`:               `"hide"`,
			`Pi has the active tool "bash"`:                      `["read"]`,
			`Pi does not have the active tool ""`:                vacuous,
			`Pi's model is "other/one"`:                          "scripted/one",
			`Pi's model is not "One"`:                            "scripted/one",
			`Pi's thinking level is "minimal"`:                   "medium",
			`Pi's thinking level is not "Medium"`:                `seen: "medium"`,
			`Pi's session is named "Voy"`:                        "Voyage",
			`Pi's session is not named ""`:                       vacuous,
			`Pi has the entry "log" with "Two flags"`:            `"count":2`,
			`Pi does not have the entry "log" with "\"ahoy\""`:   `"count":2`,
			`Pi has the message "user" with "Two flags"`:         "signal: Two flags",
			`Pi does not have the message "signal" with "o fla"`: "signal: Two flags",

			`an extension emitted "shown" with "\"count\":3"`: `shown {"line"`,
			`no extension emitted "shown" with "\"ahoy\""`:    `expected no event`,
			`Pi wrote "\e]777;Pi" to its terminal`:            "bytes without that",
			`Pi did not write "Look\a" to its terminal`:       "it has",
			`the terminal's bell rang 4 times`:                "seen: 2",

			`Pi switches to the thinking level "max"`: "this model has the levels",
			`"Two flags" is highlighted as "error"`:   `"Two flags" as [`,
			`"Two flags" is highlighted as "bold"`:    `"Two flags" as [`,
		},
	}, {
		given: []string{`Pi quits`, `Pi notified "Shown"`},
		wrong: map[string]string{
			`Pi's status does not show "figs"`: "no Pi is running", `the screen does not show "figs"`: "has ended", `Pi reloads`: "no Pi is running",
		},
	}}
	stories["an extension in RPC mode"] = []stage{{
		given: []string{
			`Pi has the extension "fixtures/observed.ts"`, "the model calls \"bash\" with:\n" + `{"command": "echo first"}`,
			"the model calls \"bash\" with:\n" + `{"command": "echo second"}`, `the model holds its next reply`, `the model replies "Done."`,
			`Pi is prompted with "Go"`, `the model is holding`, `Pi is prompted with "/work"`,
		},
		wrong: map[string]string{
			`the newest result of "bash" contains "figs"`:             `result 2 of "bash"`,
			`the newest result of "bash" does not contain "second"`:   "not to contain",
			`the model was offered a tool that says "figs and plums"`: "the tools to contain",
			`Pi's status does not show "worked"`:                      "worked",
			`the screen does not show "figs"`:                         inTerminal,
			`I press "<C-t>"`:                                         inTerminal,
		},
		near: map[string]string{
			`the newest result of "bash" contains "first"`:        `result 2 of "bash"`,
			`the newest result of "bsh" does not contain "figs"`:  "no result of it",
			`the model was offered a tool that says "echo first"`: "the tools to contain",
		},
	}, {
		given: []string{`Pi is prompted with "/show"`},
		wrong: map[string]string{
			`Pi's widget does not show "A drawn chart"`: "does not draw", `Pi's widget shows "A drawn chart"`: "does not draw",
			`Pi is prompted with "/listen"`: inVain,
		},
	}}
	sooner := func(notice string, given ...string) stage {
		return stage{given: given, wrong: map[string]string{`Pi did not notify "` + notice + `"`: notice}}
	}
	const unhurried = `Pi has the extension "fixtures/unhurried.ts"`
	stories["an unhurried extension"] = []stage{
		sooner("input seen", unhurried, `Pi is prompted with "/send"`),
		sooner("level seen", `Pi switches to the thinking level "high"`),
		sooner("job seen", "Pi's extensions get the event \"job\" with:\n{}"),
		{given: []string{`Pi is prompted with "/pick"`}, wrong: map[string]string{`Pi switches to the model "nine"`: "the models are"}},
	}
	stories["an unhurried extension in the terminal"] = []stage{
		sooner("booted", unhurried, inTerminal),
		sooner("loaded", `Pi is prompted with "/load"`),
		sooner("tool done", "the model calls \"progress\" with:\n"+`{"motto": "say \"ahoy\""}`, `the model replies "Done."`, `Pi is prompted with "Go"`),
		{wrong: map[string]string{
			`Pi's widget does not show "a wrapped phrase"`:                 "phrase",
			`Pi did not log "a listing"`:                                   "a listing",
			`Pi does not have the message "Assistant" with "say \"ahoy\""`: "ahoy",
		}},
	}
	stories["a command that never ends"] = []stage{{
		given: []string{`Pi has the extension "fixtures/observed.ts"`, inTerminal, `Pi is prompted with "/ask"`, `Pi reloads`, `Pi is idle`},
		wrong: map[string]string{`Pi is prompted with "/show"`: "put this prompt aside"},
	}}
	stories["an editor without pivi"] = []stage{{
		given: []string{inPivi},
		wrong: map[string]string{`Pi starts`: "--plugin", `Pi is prompted with "Hi"`: "--plugin", `the screen does not show "figs"`: "--plugin"},
	}}
	stories["an editor with no Pi"] = []stage{{
		given: []string{`I run ":enew"`},
		wrong: map[string]string{
			`Pi did not notify "figs"`: "no Pi has been started", `Pi has the command "x"`: "no Pi has been started",
			`Pi is restarted`: "only the editor",
		},
	}}
}

func TestAMistakeInAStepOnPiIsFoundBeforeAnythingStarts(t *testing.T) {
	for steps, want := range map[string]string{
		`the environment variable "A B" is "c"`:                     "no name for a variable",
		`the environment variable "HOME" is "/"`:                    "rest on HOME",
		`the environment variable "https_proxy" is ""`:              "rest on https_proxy",
		`the environment variable "HOMEPAGE" is ""`:                 "",
		`Pi has the flags "--name 'a"`:                              "open quote",
		`Pi has the flags "plan"`:                                   "take it for a prompt",
		`Pi has the flags "--plan -p"`:                              "-p is for the harness",
		`Pi has the flags "--name "a b""`:                           "",
		`the terminal's bell rang 1 time`:                           "before this step",
		`the model takes 5001 ms to begin each reply`:               "the limit is 5000",
		`Pi's thinking level is not "hihg"`:                         "no thinking level",
		`Pi is prompted with "Hi"; ` + inTerminal:                   "put this step before it",
		`Pi is prompted with "Hi"; ` + inPivi:                       "put this step before it",
		inTerminal + "; " + inPivi:                                  "only one",
		inPivi + `; Pi is prompted with " "`:                        "no empty prompt",
		inTerminal + `; I run "/plan"`:                              "Pi is prompted with",
		inTerminal + `; I press "<Retrun>"`:                         "no key <Retrun>",
		inTerminal + `; Pi is prompted with " "`:                    "no empty prompt",
		inTerminal + "; Pi is prompted with \"a\x1b[201~\"":         "control character",
		`I press "<Cmd>"; Pi is prompted with "a` + "\x1b" + `[2J"`: "",
	} {
		scenario := &feature.Scenario{File: &feature.File{}}
		for text := range strings.SplitSeq(steps, "; ") {
			scenario.Steps = append(scenario.Steps, feature.Step{Text: text})
		}
		problems := Registry{}.Rehearse(scenario)
		if err := problems[len(problems)-1]; (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s\ngot: %v\nwant: %s", steps, err, want)
		}
	}
}

func TestASnapshotLeavesOutTheFiguresThatDifferByMachine(t *testing.T) {
	for row, want := range map[string]string{
		" ▀▀█ v1.11.0":                              " ▀▀█ <version>",
		"↓21 R921 W3.4k CH3.9% 1.1%/128k (auto)  a": "<usage>                                 a",
		"$0.012 ?/1.0M   one":                       "<usage>         one",
		" needs v1.2.3 or 50%/2":                    " needs v1.2.3 or 50%/2",
	} {
		if got := withoutFigures(screen.FromANSI([]string{row}, 50, 1)).Lines()[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
