package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
)

// InstallExtensions installs what those for every Pi need, and those that the chosen scenarios name, and gives the
// first to the plan's world. Call release once the run is over, also after an error.
func (p *Plan) InstallExtensions(ctx context.Context, forEveryPi []toolchain.Source, progress io.Writer) (release func(), err error) {
	plans := OnPis{*p}
	release, err = plans.InstallExtensions(ctx, forEveryPi, progress)
	*p = plans[0]
	return release, err
}

// InstallExtensions is that of each plan. They get the same version of a package, and each Pi's own examples.
func (plans OnPis) InstallExtensions(ctx context.Context, forEveryPi []toolchain.Source, progress io.Writer) (release func(), err error) {
	cache, err := toolchain.OpenCache(progress)
	if err != nil {
		return func() {}, err
	}
	installer := cache.Installer(plans[0].World.Tools.Node)
	for i := 0; i < len(plans) && err == nil; i++ {
		err = plans[i].installWith(ctx, installer, forEveryPi)
	}
	return installer.Close, err
}

func (p *Plan) installWith(ctx context.Context, installer *toolchain.Installer, forEveryPi []toolchain.Source) (err error) {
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
			return err
		}
		p.World.Extensions = append(p.World.Extensions, installed[source])
	}
	p.forEveryPi = forEveryPi
	p.together = map[*feature.Scenario]map[toolchain.Source]string{}
	for _, scenario := range p.Scenarios {
		sources := p.Phrases.Extensions(scenario, p.World.Tools)
		for _, source := range sources {
			if err := install(source, scenario.Location()); err != nil {
				return err
			}
		}
		if p.together[scenario], err = installer.InstallTogether(ctx, slices.Concat(forEveryPi, sources)); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("%s: could not install its packages side by side: %w", scenario.Location(), err))
		}
	}
	return nil
}

// worldOf gives a scenario that has several packages the install in which they find each other.
func (p *Plan) worldOf(scenario *feature.Scenario) harness.Config {
	config := p.World
	if len(p.together[scenario]) == 0 {
		return config
	}
	config.Tools.Installed = maps.Clone(config.Tools.Installed)
	maps.Copy(config.Tools.Installed, p.together[scenario])
	config.Extensions = nil
	for _, source := range p.forEveryPi {
		config.Extensions = append(config.Extensions, config.Tools.Installed[source])
	}
	return config
}
