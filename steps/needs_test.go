package steps

import (
	"testing"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
)

func TestNeeds(t *testing.T) {
	const prompts = `Pi is prompted with "Hi"`
	editor := toolchain.EditorNeeds("")
	for name, test := range map[string]struct {
		steps  []string
		plugin bool
		want   toolchain.Needs
	}{
		"RPC mode":                      {steps: []string{prompts, `Pi is idle`}, plugin: true},
		"keys":                          {steps: []string{`I press "i"`}, want: editor},
		"the screen":                    {steps: []string{`the screen shows "a"`}, want: editor},
		"pivi's panel":                  {steps: []string{`I go to the prompt`}, want: editor},
		"Pi in pivi":                    {steps: []string{inPivi}, want: editor},
		"Pi's terminal":                 {steps: []string{`the editor is 80 columns by 24 rows`, inTerminal, `I type "a"`, `I press "a"`, `the screen shows "a"`}},
		"keys before Pi's terminal":     {steps: []string{`I type "a"`, inTerminal}, want: editor},
		"Lua beside Pi's terminal":      {steps: []string{inTerminal, `the Lua expression "true" is true`}, want: editor},
		"an extension's error":          {steps: []string{prompts, `the editor reports the error "a"`}},
		"the editor's error":            {steps: []string{`the editor reports the error "a"`}, want: editor},
		"a screen that will be refused": {steps: []string{prompts, `the screen shows "a"`}},
		"a plugin's screen beside a Pi": {steps: []string{prompts, `the screen shows "a"`}, plugin: true, want: editor},
		"a scenario that cannot start":  {steps: []string{`I press "i"`, `no such step`}},
		"a command that names rg":       {steps: []string{`Pi runs the user's command "rg a"`}, want: toolchain.Needs{Ripgrep: toolchain.Useful}},
		"a command that names nvim":     {steps: []string{`Pi runs the user's command "nvim -v"`}, want: toolchain.Needs{Neovim: toolchain.Useful}},
	} {
		scenario := &feature.Scenario{File: &feature.File{Path: "a.feature"}}
		for _, text := range test.steps {
			scenario.Steps = append(scenario.Steps, feature.Step{Text: text})
		}
		var config harness.Config
		if test.plugin {
			config.Plugins = []string{"."}
		}
		got := Registry{}.Needs(scenario, config)
		if got.By = ""; got != test.want {
			t.Errorf("%s needs %+v, want %+v", name, got, test.want)
		}
	}
}
