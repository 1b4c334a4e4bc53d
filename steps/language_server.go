package steps

import "slices"

const languageServerPattern = `lua-language-server is installed`

func init() {
	register(aboutEditor, []definition{
		{
			languageServerPattern, languageServerPattern,
			"Puts the real server on the sandbox's PATH. If yours is missing or too old, it comes from conda-forge, once.",
			func(s *Scenario) error { return s.world.Sandbox().AddLanguageServer() },
		},
	})
}

// NeedsLanguageServer reports whether the step is the one that asks for the server, or a list that leads to it.
func (r Registry) NeedsLanguageServer(text string) bool {
	return slices.ContainsFunc(r.matching(text), needsLanguageServer)
}

func needsLanguageServer(p *phrase) bool {
	return p.Pattern == languageServerPattern ||
		p.own != nil && slices.ContainsFunc(p.own.Steps, func(step listed) bool { return needsLanguageServer(step.phrase) })
}
