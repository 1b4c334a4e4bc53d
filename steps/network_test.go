package steps

import (
	"fmt"
	"strings"
	"testing"

	"pivi/internal/feature"
)

const standIn = `the service at "http://api.localhost:*" `

func init() {
	actions = append(actions, `Pi may reach "localhost:5432"`,
		`the service at "https://api.example.com" answers "GET /v1/items" with:`,
		`the service at "https://api.example.com" answers "POST /v1/items" with status 429:`)
	stories["the network"] = []stage{{
		given: []string{`Pi has the extension "fixtures/fetcher.ts"`, standIn + "answers \"POST /items\" with:\nstored"},
		wrong: map[string]string{
			`Pi tried to reach "other.localhost"`: "attempts on []",
			standIn + `was sent "apples"`:         "no request",
			standIn + `was called 1 time`:         "no request",
		},
		near: map[string]string{standIn + `was not sent "pears"`: "no request"},
	}, {
		given: []string{
			"the model calls \"fetch\" with:\n" + `{"host": "http://api.localhost", "paths": ["/items", "/items?b"]}`,
			"the model also calls \"fetch\" with:\n" + `{"host": "http://other.localhost", "paths": ["/"]}`,
			`the model replies "Done."`, `Pi is prompted with "Go"`, `Pi is idle`,
			`the tool "fetch" returned "200 stored, 200 stored; own server: 0"`,
		},
		wrong: map[string]string{
			standIn + `was not sent "apples"`: "request 1 to",

			"the service at \"https://late.localhost\" answers \"GET /\" with:\nx": "before Pi starts",
		},
		near: map[string]string{
			`Pi tried to reach "other.localhost:1"`: `attempts on ["other.localhost:`,
			`Pi tried to reach "api.localhost"`:     `attempts on ["other.localhost:`,
			standIn + `was sent "Apples"`:           "| apples",
			standIn + `was sent "stored"`:           "2 in all",
			standIn + `was sent ""`:                 vacuous,
			standIn + `was not sent "?b"`:           "request 2 to",
			standIn + `was called 1 time`:           "2 in all",
			standIn + `was called 3 times`:          "2 in all",

			standIn + `was not sent "AUTHORIZATION: Bearer"`:               "Authorization: Bearer key",
			`the service at "https://api.localhost:*" was not sent "figs"`: "no earlier step",
		},
	}}
}

func TestAMistakeAboutTheNetworkIsFoundBeforeTheStart(t *testing.T) {
	first := feature.Step{Text: `the service at "https://api.localhost" answers "GET /" with:`, HasDoc: true}
	for step, want := range map[string]string{
		`Pi may reach "http://db"`: "no scheme or path",
		`Pi tried to reach "db:x"`: "is no port",

		`the service at "api.localhost" answers "GET /" with:`:                    "must start with http",
		`the service at "https://api.localhost" answers "/" with:`:                "a method and a path",
		`the service at "https://api.localhost" answers "GET /" with status 999:`: "not from 200 to 599",
		`the service at "http://api.localhost:443" answers "GET /" with:`:         "share an address",
		`the service at "https://api.localhost:*" answers "GET /" with:`:          "share an address",
		`the service at "http://api.localhost" was called 0 times`:                "no earlier step",
		`the service at "http://api.localhost" answers "GET /" with:`:             "<nil>",
		`the service at "https://API.localhost:443/" was sent "a"`:                "<nil>",
	} {
		scenario := &feature.Scenario{File: &feature.File{}, Steps: []feature.Step{first, {Text: step, HasDoc: strings.HasSuffix(step, ":")}}}
		if problems := (Registry{}).Rehearse(scenario); problems[0] != nil || !strings.Contains(fmt.Sprint(problems[1]), want) {
			t.Errorf("%s\ngot: %v\nwant: %s", step, problems, want)
		}
	}
}

func TestAnExpectedAttemptIsLeftOutWhereItWouldNotBeStopped(t *testing.T) {
	if !NeedsKnownAgent(`Pi tried to reach "db"`, "") || NeedsKnownAgent(`Pi may reach "db"`, "") {
		t.Error("only the scenario that expects a stop must be left out")
	}
}
