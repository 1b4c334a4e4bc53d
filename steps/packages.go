package steps

import (
	"fmt"
	"path/filepath"

	"pivi/internal/feature"
	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
)

const (
	extensionPattern = `Pi has the extension {string}`
	examplePattern   = `Pi has its example extension {string}`
	packagePattern   = `Pi has the package {string}`
)

func init() {
	register(aboutSetup, []definition{{
		extensionPattern, `Pi has the extension "fixtures/ask.ts"`,
		"Every Pi that starts from now on loads the extension's file or folder.",
		func(s *Scenario, file string) error { return s.withFixture(file, s.world.Pis().Extensions.Add) },
	}, {
		packagePattern, `Pi has the package "pi-tools@1.2.0"`,
		"Every Pi that starts from now on loads that npm package, or that .tgz file from `npm pack`. It is installed before the run.",
		vetted{
			func(r *rehearsal, texts ...string) error {
				_, err := packageSource(r.featureDir, texts[0])
				return err
			},
			func(s *Scenario, name string) error {
				source, err := packageSource(s.options.FeatureDir, name)
				if err != nil {
					return err
				}
				return s.world.Pis().Extensions.AddPackage(source)
			},
		},
	}})
}

func packageSource(featureDir, name string) (toolchain.Source, error) {
	if toolchain.IsTarball(name) {
		return fixtureSource(featureDir, name)
	}
	source, err := toolchain.ParsePackage(name)
	if err != nil {
		err = fmt.Errorf(`%w. For a folder, write: Pi has the extension "FOLDER"`, err)
	}
	return source, err
}

func fixtureSource(featureDir, name string) (source toolchain.Source, err error) {
	if source.Path, err = findFixture(featureDir, name); err == nil {
		source.Path, err = paths.Real(source.Path)
	}
	return source, err
}

// Extensions gives those that a scenario names, for a run to install beforehand. One that cannot be found fails its step.
func (r Registry) Extensions(scenario *feature.Scenario, tools toolchain.Tools) (sources []toolchain.Source) {
	featureDir := filepath.Dir(scenario.File.Path)
	r.eachBuiltIn(scenario, func(p *phrase, texts []string) {
		var source toolchain.Source
		var err error
		switch p.Pattern {
		case extensionPattern:
			source, err = fixtureSource(featureDir, texts[0])
		case examplePattern:
			source, err = fixtureSource("", filepath.Join(tools.PiPackage, "examples", "extensions", texts[0]))
		case packagePattern:
			source, err = packageSource(featureDir, texts[0])
		default:
			return
		}
		if err == nil {
			sources = append(sources, source)
		}
	})
	return sources
}

// eachBuiltIn visits the built-in steps that a scenario has, also through a list of the user's own.
func (r Registry) eachBuiltIn(scenario *feature.Scenario, visit func(p *phrase, texts []string)) {
	var descend func(p *phrase, texts []string)
	descend = func(p *phrase, texts []string) {
		if p.own == nil {
			visit(p, texts)
			return
		}
		for _, step := range p.own.Steps {
			descend(step.phrase, step.filled(texts))
		}
	}
	for _, step := range scenario.Steps {
		if p, texts, err := r.resolve(step, scenario.Unfilled); err == nil {
			descend(p, texts)
		}
	}
}
