package steps

const (
	vacuous = "could check nothing"
	dead    = "the editor has ended"
)

var stories = map[string][]stage{
	"an editor": editorStory, "a Pi with no editor": modelStory, "Pis that hold, hang and end": endingStory, "a replay": replayStory,
}

var editorStory = []stage{{
	given: []string{
		"a file \"a.txt\" containing:\napples\npears\nplums \"ripe\" c:\\d", `I run ":edit a.txt"`, `I run ":match Search /pea/"`,
		`I run ":call mkdir('folder') | silent! !ln -s nowhere dangling"`, `the editor must not ask to press ENTER`,
	},
	wrong: map[string]string{
		`the project is a copy of "nowhere"`:     "../features/steps/nowhere and nowhere",
		"a file \"../../out\" containing:\nx":    "outside the sandbox",
		`the file "a.txt" contains "figs"`:       "| apples",
		"the file \"a.txt\" is:\nfigs":           "line 1 differs first",
		`the file "a.txt" does not exist`:        "it exists",
		`the file "b.txt" exists`:                "no such file",
		`the buffer "a.txt" contains "figs"`:     "| apples",
		`the screen shows "figs"`:                `to show "figs"`,
		"the screen shows:\nfigs":                `to show "figs"`,
		`the screen does not show "ear"`:         `row 2 is "pears"`,
		`"figs" is highlighted as "Search"`:      "not on the screen",
		`the screen matches the snapshot "list"`: "line 2 differs first",
		"I run Lua:\nerror('boom')":              "boom",
		`the Lua expression "nil" is true`:       "seen: nil",
		`the Lua expression "a.b" is true`:       "attempt to index",
		"the Lua expression \"{1}\" equals:\n{}": `seen: "{ 1 }"`,
		`I go to the line with "figs"`:           "| apples",
		`the cursor is on a line with "figs"`:    `seen: "apples"`,
		`I go to the transcript`:                 "a window that shows the transcript",
		`I go to the prompt`:                     "a window that shows the prompt",
		`the editor reports the error "E492"`:    inVain,
		`the editor exits with code 0`:           inVain,
		`the picker offers "red"`:                inVain,

		`the editor asks to press ENTER after "apples"`: inVain,
	},
	near: map[string]string{
		`the file "b.txt" contains "apples"`:            "no such file",
		`the file "a.txt" contains "\\\"ripe"`:          "| apples",
		`the file "a.txt" contains ""`:                  vacuous,
		"the file \"a.txt\" is:\napples\npears":         `line 3 differs first: expected the end, seen "plums`,
		`the file "dangling" does not exist`:            "it exists",
		`the file "folder" exists`:                      "is a directory",
		`the buffer "b.txt" contains "apples"`:          `the buffers ["a.txt"]`,
		`the buffer "a.txt" contains "c:\\\\d"`:         "| apples",
		`the screen shows " "`:                          vacuous,
		"the screen shows:\napples\nplums":              "to show \n  | apples",
		"the screen shows:\n\n":                         vacuous,
		`the screen does not show "\"ripe\" c:\\d"`:     "row 3",
		`"pears" is highlighted as "Search"`:            `"pea" as [Search], "rs" as []`,
		`"pea" is highlighted as "Nothing"`:             `"pea" as [Search]`,
		`the screen matches the snapshot "none"`:        "none.snap does not exist",
		`the screen matches the snapshot "../x"`:        "use a plain name",
		"I run Lua:\nassert(1 == '1')":                  "assertion failed",
		`the Lua expression "1" is true`:                "seen: 1",
		`the Lua expression "1 +" is true`:              "not a Lua expression",
		"the Lua expression \"'a '\" equals:\na":        `seen: "a "`,
		`I go to the line with "apples\npears"`:         "no line",
		`the cursor is on a line with "pears"`:          `seen: "apples"`,
		`the transcript does not contain "figs"`:        "a window that shows the transcript",
		`the editor reports the error ""`:               vacuous,
		`the editor asks to press ENTER after "\t"`:     vacuous,
		`the transcript contains "apples"`:              "a window that shows the transcript",
		`the Lua expression "vim.fn.line('.')" is true`: "seen: 1",
	},
}, {
	given: []string{`I run ":set filetype=pivi | new | set filetype=pivi-prompt | call setline(1, 'draft')"`, `the prompt is "draft"`},
	wrong: map[string]string{
		`the transcript contains "draft"`:         "| apples",
		`the transcript does not contain "pears"`: `not to contain "pears"`,
		"the transcript is:\nfigs":                "line 1 differs first",
		`the prompt is "figs"`:                    `seen: "draft"`,
	},
	near: map[string]string{
		"the transcript is:\napples\npears": "line 3 differs first",
		`the prompt is "draf"`:              `seen: "draft"`,
		`the prompt is ""`:                  `seen: "draft"`,
	},
}, {
	given: []string{`I run ":tabnew | 20vnew | setlocal linebreak | call setline(1, 'a sentence that is too long for its window')"`},
	near: map[string]string{
		`I go to the transcript`:                      "a window that shows the transcript",
		`I go to the prompt`:                          "a window that shows the prompt",
		`the screen does not show "that is too long"`: "wrapped over several rows",
	},
}, {
	given: []string{"I run Lua:\nvim.ui.select({ 'red', 'reed' }, { prompt = 'Colour' }, function() end)", `the picker offers "red"`},
	wrong: map[string]string{`the picker offers "blue"`: "| red", "the picker offers exactly:\nblue": "| red"},
	near:  map[string]string{`the picker offers "red\nreed"`: "| red", "the picker offers exactly:\nreed\nred": "line 1 differs first"},
}, {
	wrong: map[string]string{`I choose "blue" in the picker`: "matches no item"},
}, {
	given: []string{"I run Lua:\nvim.ui.select({ 'red', 'reed' }, { prompt = 'Colour' }, function() end)"},
	near:  map[string]string{`I choose "re" in the picker`: "more than one item"},
}, {
	given: []string{"I run Lua:\nfor _ = 1, 2 do vim.ui.select({ 'red', 'reed' }, { prompt = 'Colour' }, function() end) end"},
	wrong: map[string]string{`I answer the dialog "Colour" with "blue"`: "matches no item"},
	near:  map[string]string{`I answer the dialog "Colour" with ""`: "more than one item"},
}, {
	given: []string{`I run ":echo 'first' | echo 'second'"`, `Pi is settled`},
	wrong: map[string]string{`the editor must not ask to press ENTER`: "Press ENTER"},
	near:  map[string]string{`the screen does not show "second"`: `is "second"`, `the editor asks to press ENTER after "third"`: inVain},
}, {
	given: []string{
		`the editor asks to press ENTER after "second"`, `the editor must not ask to press ENTER`,
		`I press ":echo 'by' | echo 'hand'<CR><CR>"`, `I run ":silent! nonsense"`,
	},
	near: map[string]string{`the editor must not ask to press ENTER`: "waited for a key", `the editor reports the error "E492"`: inVain},
}, {
	given: []string{`the screen shows "a sentence"`, `I run ":cquit 3"`, `the editor exits with code 3`},
	near: map[string]string{
		`the editor exits with code 0`:        "seen: exit code 3",
		`the screen does not show "Error"`:    dead,
		`the screen shows "a sentence"`:       dead,
		`the Lua expression "true" is true`:   dead,
		`the transcript does not contain "x"`: dead,
	},
}}

var modelStory = []stage{{
	given: []string{
		`Pi has the extension "fixtures/fleeting.ts"`, `Pi has the stored session "fixtures/stored.jsonl"`,
		"Pi has the settings:\n" + `{"theme": "dark", "retry": {"enabled": false}, "quietStartup": true}`,
		"a file \"a.txt\" containing:\napples\npears",
	},
	wrong: map[string]string{
		`Pi has the extension "nowhere.ts"`:   `"nowhere.ts" does not exist`,
		`Pi has the stored session "nowhere"`: `"nowhere" does not exist`,
		"Pi has the settings:\n[":             "JSON object",
	},
	near: map[string]string{
		`every request begins with the one before`:   "request",
		`the model was not offered the tool "write"`: "seen: 0",
		`Pi was sent nothing more`:                   "nothing was noted",
		`the session files are unchanged`:            "nothing was noted",
		`Pi is idle`:                                 inVain,
	},
}, {
	given: []string{
		`I note Pi's input and session files`, "the model calls \"read\" with:\n" + `{"path": "a.txt"}`,
		"the model also calls \"read\" with:\n" + `{"path": "b.txt"}`,
		"the model also calls \"bash\" with:\n" + `{"command": "key=\"s3\" dir='c:\\d'; echo >> $PIVI_E2E_SESSIONS/stored.jsonl"}`,
		"the model also calls \"write\" with:\n" + `{"path": "~/.pi/agent/settings.json", "content": "{\"theme\": \"dark\", \"retry\": {\"enabled\": true}}"}`,
		`the model replies "Say \"yes\"."`, `Pi is prompted with "Hi"`, `Pi is idle`,
		`the tool "read" failed with "ENOENT"`, "the tool \"read\" returned exactly:\napples\npears", `the model was sent "key=\"s3\""`,
	},
	wrong: map[string]string{
		`every request begins with the one before`:                "Fleeting",
		`the model was sent "figs"`:                               `to contain "figs"`,
		`the model was not sent "pears"`:                          `not to contain "pears"`,
		`the model was called 0 times`:                            "seen: 2",
		`the model was offered the tool "kiln"`:                   `"read"`,
		`the model was not offered the tool "read"`:               `"read" not to be offered`,
		`request 1 offers exactly the tools "kiln"`:               `"read"`,
		`what follows "Hi" in request 2 has at most 1 characters`: "at most 1 characters",
		`request 1 matches "pe.rs"`:                               "request 1 to match",
		`request 2 does not match "pe.rs"`:                        `seen: "pears"`,
		`the tool "read" returned "figs"`:                         "| apples",
		"the tool \"read\" returned exactly:\nfigs":               "| apples",
		`the tool "read" failed with "figs"`:                      `it failed with "ENOENT`,
		`the session file contains "figs"`:                        `to contain "figs"`,
		`the session file does not contain "pears"`:               "not to contain",
		`the session files are unchanged`:                         "the session files to be",
		`the stored session "fixtures/fleeting.ts" is unchanged`:  "no such file",
		`Pi was sent nothing more`:                                `seen: "prompt"`,
		`Pi has 0 running processes`:                              "expected 0 Pis running\nseen: 1",
		`Pi was started 0 times`:                                  "expected 0 Pis started\nseen: 1",
		`Pi was given the argument "--mode" 0 times`:              "seen: 1",
		`Pi's setting "editor" changes to "nvim"`:                 "expected the setting",
		`Pi's setting "theme" is removed`:                         "expected the setting",
		`the project is trusted`:                                  "before Pi starts",
	},
	near: map[string]string{
		`the model was sent "key='s3'"`:                             "to contain",
		`the model was sent ""`:                                     vacuous,
		`the model was not sent "key=\"s3\""`:                       "not to contain",
		`the model was not sent "c:\\d"`:                            "not to contain",
		`the model was not sent "Path to the file to read"`:         "not to contain",
		`the model was called 1 time`:                               "seen: 2",
		`the model was called 3 times`:                              "seen: 2",
		`the model was offered the tool "rea"`:                      `"read"`,
		`the model was not offered the tool ""`:                     vacuous,
		`request 1 offers exactly the tools "read bash edit"`:       `"write"`,
		`what follows "figs" in request 1 has at most 9 characters`: `to contain "figs"`,
		`request 0 matches "x"`:                                     "count from 1",
		`request 1 matches "("`:                                     "missing closing )",
		`request 1 matches "figs|"`:                                 vacuous,
		`request 2 does not match "key=.s3. "`:                      `seen: "key=\"s3\" "`,
		`request 3 does not match "x"`:                              "seen: 2",
		`the tool "bash" returned "apples"`:                         `it returned "(no output)"`,
		`the tool "raed" returned "apples"`:                         `the tools with a result are ["bash" "read" "write"]`,
		`the tool "read" returned "ENOENT"`:                         `it failed with "ENOENT`,
		"the tool \"read\" returned exactly:\napples":               "| pears",
		`the tool "read" failed with "apples"`:                      "it returned",
		`the tool "bash" failed with "ENOENT"`:                      "it returned",
		`the tool "read" failed with ""`:                            vacuous,
		`the session file contains "Say 'yes'"`:                     "to contain",
		`the session file does not contain "\"yes"`:                 "not to contain",
		`the stored session "fixtures/stored.jsonl" is unchanged`:   "differs first",
		`Pi has 2 running processes`:                                "expected 2 Pis running\nseen: 1",
		`Pi was started 2 times`:                                    "expected 2 Pis started\nseen: 1",
		`Pi was given the argument "--mod" 1 time`:                  "seen: 0",
		`Pi's setting "theme" changes to "dark"`:                    "expected the setting",
		`Pi's setting "retry.enabled" changes to "false"`:           "expected the setting",
		`Pi's setting "quietstartup" is removed`:                    "expected the setting",
	},
}, {
	given: []string{`Pi's setting "retry.enabled" changes to "true"`, `Pi's setting "quietStartup" is removed`},
}}

var endingStory = []stage{{
	wrong: map[string]string{`the model is holding`: inVain, `the model is released`: inVain, `Pi is killed`: "no Pi is running"},
}, {
	given: []string{`the model holds its next reply`, `the model replies "Later."`},
	near:  map[string]string{`the model is holding`: inVain, `the model is released`: inVain},
}, {
	given: []string{`Pi is prompted with "Hi"`, `the model is holding`, `Pi is settled`},
	wrong: map[string]string{`Pi is idle`: inVain, `Pi ends`: inVain, `Pi exits with code 0`: inVain},
}, {
	given: []string{"the model calls \"bash\" with:\n" + `{"command": "tail -f /dev/null"}`, `Pi is prompted with "Go on"`, `the model is released`},
	wrong: map[string]string{`Pi is settled`: inVain},
}, {
	given: []string{`Pi is killed`, `Pi has 0 running processes`},
	near:  map[string]string{`Pi exits with code 0`: inVain},
}, {
	given: []string{`Pi ends`, "I run Lua:\nlocal function again() vim.schedule(again) end again()"},
	near:  map[string]string{`Pi ends`: inVain, `Pi is settled`: inVain},
}}

var replayStory = []stage{{
	wrong: map[string]string{
		"I replay \"nowhere.ts\" with:\n[]":                          `"nowhere.ts" does not exist`,
		"I replay \"../../fixtures/components/list.ts\" with:\n[{}]": "the doc string: action 1",
	},
	near: map[string]string{`frame 0 does not show "x"`: "there are no frames"},
}, {
	given: []string{"I replay \"../../fixtures/components/list.ts\" with:\n[]", `frame 0 shows "Apple"`},
	wrong: map[string]string{
		`frame 0 shows "Fig"`:          "| → Apple",
		`frame 0 does not show "Pear"`: `frame 0 (start) not to contain "Pear"`,
		"frame 0 is:\nFig":             "line 1 differs first",
	},
	near: map[string]string{
		`frame 0 shows "apple"`:     "| → Apple",
		`frame 1 does not show "x"`: "seen: frames 0 to 0",
		"frame 0 is:\n→ Apple":      `seen "→ Apple    `,
	},
}}
