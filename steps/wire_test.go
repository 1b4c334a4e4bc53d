package steps

import (
	"strings"
	"testing"

	"pivi/internal/feature"
)

func init() {
	actions = append(actions,
		`the model is served in Anthropic's format`, `the model is served in OpenAI's format`, `the model is served in OpenAI's Responses format`,
		`the model fails with status 500`, `the model fails with status 429 and retry-after 2`,
		`the model is cut off after "Hel"`, `the model stalls`, `the model stalls after "Hel"`,
	)
	stories["the wire"] = []stage{{
		given: []string{`the model is served in OpenAI's format`, `the model stalls`, `Pi is prompted with "Say \"yes\""`, `the model is holding`},
		wrong: map[string]string{
			`the header "authorization" of request 1 is "figs"`:                 `seen: "Bearer scripted-key"`,
			`the header "authorization" of request 1 contains "figs"`:           `to contain "figs"`,
			`the header "authorization" of request 1 does not contain "Bearer"`: `not to contain "Bearer"`,
			`request 1 has no header "Authorization"`:                           "Bearer",
			`the field "model" of request 1 is "two"`:                           `seen: "one"`,
			`the field "messages" of request 1 contains "figs"`:                 `to contain "figs"`,
			`the field "messages" of request 1 does not contain "Say"`:          `not to contain "Say"`,
			`request 1 has no field "model"`:                                    "one",
			`the model is released`:                                             "is a stall",
		},
		near: map[string]string{
			`the header "authorization" of request 1 is "Bearer"`:              `seen: "Bearer scripted-key"`,
			`the header "accept" of request 1 contains "Bearer"`:               `to contain "Bearer"`,
			`the header "authorisation" of request 1 does not contain "figs"`:  `"Authorization"`,
			`request 1 has no header "AUTHORIZATION"`:                          "Bearer",
			`request 2 has no header "x-team"`:                                 "seen: 1",
			`the field "stream_options" of request 1 is "true"`:                "include_usage",
			`the field "messages.0" of request 1 contains "Say \"yes"`:         "to contain",
			`the field "messages" of request 1 does not contain "Say \"yes\""`: "not to contain",
			`the field "messages.2" of request 1 does not contain "figs"`:      `"messages" is a list of 2`,
			`request 1 has no field "store"`:                                   "false",
		},
	}}
}

func TestAMistakeInAScriptIsFoundBeforeTheStart(t *testing.T) {
	const served = "the model is served in OpenAI's format\n"
	for lines, want := range map[string]string{
		`the model "big" replies "x"`:                                   "no earlier step declares",
		"Pi has the model \"a/big\"\n" + `the model "big" was sent "x"`: "no earlier step declares",
		`Pi has the model "a/"`:                                         "no name of a model",
		`Pi has the model "a b"`:                                        "no name of a model",
		`Pi has the model "big" with a context of 0 tokens`:             "at least 1 token",
		`the model takes "a b" from the result of "t" with "(x)"`:       "cannot name a value",
		`the model takes "id" from the result of "t" with "x"`:          "one group",
		`the model takes "id" from the result of "t" with "(x"`:         "missing closing",
		`the model stalls`:                                              "needs HTTP",
		`the model fails with status 500`:                               "needs HTTP",
		`request 1 has no header "a"`:                                   "needs HTTP",
		served + `the model fails with status 200`:                      "from 400 to 599",
		served + `the model is served in Anthropic's format`:            "one format",

		`the model "one" costs "1,5" dollars for a million input tokens and "2" for output`: "no price",
	} {
		scenario := &feature.Scenario{File: &feature.File{}}
		for text := range strings.SplitSeq(lines, "\n") {
			scenario.Steps = append(scenario.Steps, feature.Step{Text: text})
		}
		problems := Registry{}.Rehearse(scenario)
		if err := problems[len(problems)-1]; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot: %v\nwant an error with: %s", lines, err, want)
		}
	}
}
