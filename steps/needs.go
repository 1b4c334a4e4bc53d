package steps

import (
	"regexp"
	"slices"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
)

// scene is what decides whether a step on keys or on the screen is for the editor or for Pi.
type scene struct {
	inTerminal, hasOwnPi bool
	// hasPlugin means that an editor would have something to do with Pi.
	hasPlugin bool
}

func sceneOf(config harness.Config) scene {
	return scene{hasPlugin: len(config.Plugins) > 0 || config.Init != ""}
}

// startsEditor takes a phrase about the editor, the screen or pivi to start it, but for those that are named here.
func (at scene) startsEditor(p *phrase) bool {
	switch p.Pattern {
	case inPivi:
		return true
	case `the editor is {int} column(s) by {int} row(s)`, `the editor must not ask to press ENTER`, languageServerPattern:
		return false
	case `the editor reports the error {words}`:
		return !at.inTerminal && !at.hasOwnPi
	case `I type {string}`, `I paste:`, `{sought} is highlighted as {words}`:
		return !at.inTerminal
	}
	if p.subject == aboutScreen || p.Pattern == `I press {string}` {
		// Beside a Pi in RPC mode, these refuse an editor that has no plugin.
		return !at.inTerminal && (!at.hasOwnPi || at.hasPlugin)
	}
	return p.own != nil || p.subject == aboutEditor || p.subject == aboutPivi
}

// A tool call, a shell command or a file that names a program may lead to its start.
var (
	namesNeovim  = regexp.MustCompile(`\bnvim\b`)
	namesRipgrep = regexp.MustCompile(`\b(grep|rg|ripgrep)\b`)
)

// needs is for one step. Of a list of the user's own it takes the worst, since that has needed the editor to load.
func (at scene) needs(p *phrase, texts []string, step string) (needs toolchain.Needs) {
	if at.startsEditor(p) {
		return toolchain.EditorNeeds(step)
	}
	if slices.ContainsFunc(texts, namesNeovim.MatchString) {
		needs.Neovim = toolchain.Useful
	}
	if slices.ContainsFunc(texts, namesRipgrep.MatchString) {
		needs.Ripgrep = toolchain.Useful
	}
	return needs
}

// Needs says what a scenario needs besides Node and Pi, in a world of this config. It starts nothing.
func (r Registry) Needs(scenario *feature.Scenario, config harness.Config) (needs toolchain.Needs) {
	at := sceneOf(config)
	soFar := newRehearsal(scenario)
	for _, step := range scenario.Steps {
		p, texts, err := r.resolve(step, scenario.Unfilled)
		if err != nil || p.rehearse(soFar, texts) != nil {
			// It will fail before it starts.
			return toolchain.Needs{}
		}
		at.inTerminal = soFar.facts[inTerminal]
		at.hasOwnPi = soFar.facts[ownPiUsed]
		needs = needs.And(at.needs(p, texts, scenario.File.At(step.Line)))
	}
	return needs
}

// Needs says what the next step of a scenario under way needs, for a caller that is given one step at a time.
func (s *Scenario) Needs(r Registry, step feature.Step) toolchain.Needs {
	p, texts, err := r.resolve(step, nil)
	if err != nil {
		return toolchain.Needs{}
	}
	at := sceneOf(s.world.Config())
	at.inTerminal = s.terminal != nil
	at.hasOwnPi = s.ownPi.Started()
	return at.needs(p, texts, "the step `"+step.Text+"`")
}
