package runner

import (
	"strings"

	"pivi/guards"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

// Needs says what the plan's scenarios need besides Node and Pi.
func (p *Plan) Needs() (needs toolchain.Needs) {
	for _, scenario := range p.Scenarios {
		needs = needs.And(p.needsOf(scenario))
	}
	return needs
}

func (p *Plan) needsOf(scenario *feature.Scenario) toolchain.Needs {
	needs := p.Phrases.Needs(scenario, p.World)
	if p.Inject != nil && scenario == p.Scenarios[0] && guards.InjectsInEditor(p.Inject) {
		return needs.And(toolchain.EditorNeeds("--inject " + p.Inject.Kind()))
	}
	return needs
}

// ripgrepClue explains a call of Pi's grep tool that failed for want of its program.
func (p *play) ripgrepClue(err error) []report.Clue {
	said := ""
	if err != nil {
		said = err.Error()
	}
	for _, violation := range p.outcome.violations {
		said += violation.Detail
	}
	if !strings.Contains(said, "ripgrep (rg) is not available") {
		return nil
	}
	return []report.Clue{{Label: "Missing", Text: "Pi's grep tool needs rg on PATH: " + toolchain.RipgrepAdvice()}}
}
