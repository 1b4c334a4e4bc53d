package watch

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"pivi/internal/feature"
)

// History knows the text and the inputs that each scenario had when it was last looked at. Its zero value has seen none.
type History struct {
	shared Files
	// files keeps its entry for a feature that has no scenarios for now, as one does in the middle of a save.
	files map[string]map[Key]Files
}

// Key is the same for a scenario wherever in its file it moves, and differs once it is edited.
type Key [sha256.Size]byte

// KeyOf covers a scenario's background, tags and example row too.
func KeyOf(scenario *feature.Scenario) Key {
	text := fmt.Appendf(nil, "%q %q %q", scenario.File.Path, scenario.Name, scenario.Tags)
	for _, step := range scenario.Steps {
		text = fmt.Appendf(text, "%q %q %t %t", step.Text, step.Doc, step.HasDoc, step.HasTable)
	}
	return sha256.Sum256(text)
}

// Advance returns the scenarios that are affected since it was last called, and the changed files that are the reason.
// shared are the inputs of every scenario.
func (h *History) Advance(scenarios []*feature.Scenario, shared Files, inputs map[*feature.Scenario]Files) (affected []*feature.Scenario, changed []string) {
	changed = shared.changedFrom(h.shared)
	all := len(changed) > 0
	now := map[string]map[Key]Files{}
	for _, scenario := range scenarios {
		path := scenario.File.Path
		key := KeyOf(scenario)
		if now[path] == nil {
			now[path] = map[Key]Files{}
		}
		now[path][key] = inputs[scenario]
		reasons := []string{absolute(path)}
		if before, known := h.files[path][key]; known {
			reasons = now[path][key].changedFrom(before)
		}
		if all || len(reasons) > 0 {
			affected = append(affected, scenario)
			changed = append(changed, reasons...)
		}
	}
	h.shared = shared
	if h.files == nil {
		h.files = now
	}
	maps.Copy(h.files, now)
	slices.Sort(changed)
	return affected, slices.Compact(changed)
}
