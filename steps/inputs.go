package steps

import (
	"path/filepath"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/toolchain"
)

// Inputs are the paths outside the sandbox that a scenario reads. Some may not exist.
type Inputs struct {
	// Code is what Pi or Node loads, and so may import more.
	Code                []string
	Fixtures, Snapshots []string
}

// Inputs finds those that a scenario's steps name. An argument counts as a fixture if its phrase's example has "fixtures/" there.
func (r Registry) Inputs(scenario *feature.Scenario) (inputs Inputs) {
	featureDir := filepath.Dir(scenario.File.Path)
	// A file that appears beside the feature takes the place of one in the current folder.
	places := func(name string) []string {
		beside := filepath.Join(featureDir, name)
		switch found, _ := findFixture(featureDir, name); {
		case filepath.IsAbs(name):
			return []string{name}
		case found == beside:
			return []string{beside}
		}
		return []string{beside, name}
	}
	r.eachBuiltIn(scenario, func(p *phrase, texts []string) {
		switch {
		case p.Pattern == extensionPattern || strings.HasPrefix(p.Pattern, "I replay "):
			inputs.Code = append(inputs.Code, places(texts[0])...)
		case p.Pattern == packagePattern && toolchain.IsTarball(texts[0]):
			inputs.Fixtures = append(inputs.Fixtures, places(texts[0])...)
		case strings.HasPrefix(p.Pattern, "the screen matches the snapshot "):
			inputs.Snapshots = append(inputs.Snapshots, filepath.Join(featureDir, "snapshots", texts[0]+".snap"))
		default:
			for i, example := range p.arguments(p.Example) {
				if strings.HasPrefix(example, "fixtures/") {
					inputs.Fixtures = append(inputs.Fixtures, places(texts[i])...)
				}
			}
		}
	})
	return inputs
}
