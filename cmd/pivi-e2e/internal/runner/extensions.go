package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"pivi/internal/toolchain"
)

// InstallExtensions installs what those for every Pi need, and those that the chosen scenarios name, and gives the
// first to the plan's world. Call release once the run is over, also after an error.
func (p *Plan) InstallExtensions(ctx context.Context, forEveryPi []toolchain.Source, progress io.Writer) (release func(), err error) {
	cache, err := toolchain.OpenCache(progress)
	if err != nil {
		return func() {}, err
	}
	installer := cache.Installer(p.World.Tools.Node)
	installed := map[toolchain.Source]string{}
	install := func(source toolchain.Source, namedBy string) (err error) {
		if installed[source], err = installer.Install(ctx, source); err != nil {
			err = cmp.Or(ctx.Err(), fmt.Errorf("%s: could not install what %s needs: %w", namedBy, source, err))
		}
		return err
	}
	p.World.Tools.Installed = installed
	p.World.Extensions = nil
	for _, source := range forEveryPi {
		if err := install(source, "--extension"); err != nil {
			return installer.Close, err
		}
		p.World.Extensions = append(p.World.Extensions, installed[source])
	}
	for _, scenario := range p.Scenarios {
		for _, source := range p.Phrases.Extensions(scenario, p.World.Tools) {
			if err := install(source, scenario.Location()); err != nil {
				return installer.Close, err
			}
		}
	}
	return installer.Close, nil
}
