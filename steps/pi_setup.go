package steps

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

func init() {
	register(aboutSetup, []definition{
		{
			`the environment variable {string} is {string}`, `the environment variable "API_TOKEN" is "abc"`,
			"Sets it for every program that starts from now on. An empty value removes it.",
			vetted{vetVariable, func(s *Scenario, name, value string) error { s.world.Pis().Setup.Setenv(name, value); return nil }},
		},
		{
			`Pi has the flags {code}`, `Pi has the flags "--plan --thinking high"`,
			"Every Pi that starts from now on has them, unless it is a subagent. They are split as a shell does, and replace earlier ones.",
			vetted{
				func(_ *rehearsal, texts ...string) error { _, err := splitFlags(texts[0]); return err },
				func(s *Scenario, text string) error {
					flags, err := splitFlags(text)
					s.world.Pis().Setup.SetFlags(flags)
					return err
				},
			},
		},
	})
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// sandboxVariables keep programs inside the sandbox and under its guards.
	sandboxVariables = regexp.MustCompile(`^(PATH|HOME|TMPDIR|NODE_OPTIONS|PI_CODING_AGENT_DIR|PIVI_(E2E|MODEL)\w*|(?i:(https?|all|no)_proxy))$`)
)

func vetVariable(_ *rehearsal, texts ...string) error {
	switch name := texts[0]; {
	case !variableName.MatchString(name):
		return fmt.Errorf("%q is no name for a variable: use letters, digits and _", name)
	case sandboxVariables.MatchString(name):
		return fmt.Errorf("the sandbox and its guards rest on %s, so no step can change it", name)
	case strings.ContainsRune(texts[1], 0):
		return fmt.Errorf("the value of %s cannot hold a NUL", name)
	}
	return nil
}

func splitFlags(text string) ([]string, error) {
	flags, err := shlex.Split(text)
	if err != nil {
		return nil, fmt.Errorf("the flags have an open quote or a final backslash: %w", err)
	}
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		return nil, fmt.Errorf("%q is no flag, and Pi would take it for a prompt", flags[0])
	}
	for _, flag := range flags {
		if slices.Contains([]string{"--mode", "-p", "--print", "--agent-dir", "--api-key", "--models", "--"}, flag) {
			return nil, fmt.Errorf("%s is for the harness to choose, and no step can give it", flag)
		}
	}
	return flags, nil
}
