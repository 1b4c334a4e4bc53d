package runner

import (
	"context"
	"fmt"
	"io"
	"slices"

	"pivi/internal/feature"
	"pivi/internal/toolchain"
)

// InstallLanguageServer does nothing unless a chosen scenario asks for the server.
func (p *Plan) InstallLanguageServer(ctx context.Context, progress io.Writer) error {
	asks := func(step feature.Step) bool { return p.Phrases.NeedsLanguageServer(step.Text) }
	first := slices.IndexFunc(p.Scenarios, func(scenario *feature.Scenario) bool { return slices.ContainsFunc(scenario.Steps, asks) })
	if first < 0 {
		return nil
	}
	cache, err := toolchain.OpenCache(progress)
	if err == nil {
		p.World.LanguageServer, err = cache.LanguageServer(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s needs lua-language-server: %w", p.Scenarios[first].Location(), err)
	}
	return nil
}
