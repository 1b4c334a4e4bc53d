package model

import (
	"strings"
	"testing"
)

func TestArguments(t *testing.T) {
	for given, want := range map[string]string{
		"list":               "list",
		"--agent-dir x list": "--agent-dir x list",
		"--mode rpc --model openai/gpt --api-key k": "+ --mode rpc",
		"--model scripted/two --model gpt":          "+",
		"--provider openai --model one":             "+",
		"--provider scripted --model two:low -c":    "+ --model scripted/two:low -c",
		"--model two":                               "+ --model scripted/two",
		"--name --model -- --provider x":            "+ --name --model -- --provider x",
	} {
		args, rpc := Arguments(strings.Fields(given), []string{"e.ts"})
		want = strings.Replace(want, "+", "--offline --extension e.ts", 1)
		if got := strings.Join(args, " "); got != want || rpc != strings.Contains(given, "rpc") {
			t.Errorf("%q gave %q (RPC: %v), want %q", given, got, rpc, want)
		}
	}
}

func TestArgumentsOfACallMustBeAnObject(t *testing.T) {
	for _, arguments := range []string{"", "[1]", `{"a":`} {
		err := NewScript(func() {}).Add(Reply{Calls: []Call{{Tool: "read", Arguments: arguments}}})
		if err == nil || !strings.Contains(err.Error(), "must be a JSON object") {
			t.Errorf("%q gave %v", arguments, err)
		}
	}
}

func TestAFlagKeepsADeclaredModel(t *testing.T) {
	script := NewScript(func() {})
	script.Declare(Model{Provider: "acme", ID: "org/Small:free"})
	script.Declare(Model{Provider: "acme", ID: "one"})
	for given, want := range map[string]string{
		"--model org/small:free":           "--offline --model acme/org/Small:free",
		"--model ACME/org/Small:free:high": "--offline --model acme/org/Small:free:high",
		"--provider acme --model one":      "--offline --model acme/one",
		"--model one":                      "--offline --model scripted/one",
		"--model acme/two":                 "--offline",
		"--provider else --model one":      "--offline",
	} {
		if args, _ := script.Arguments(strings.Fields(given), nil); strings.Join(args, " ") != want {
			t.Errorf("%q gave %q, want %q", given, args, want)
		}
	}
}
