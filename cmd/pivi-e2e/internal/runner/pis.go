package runner

import (
	"maps"
	"strings"

	"pivi/internal/toolchain"
)

// OnPis is one plan for each Pi of a run. They differ only in their tools, and in what is installed for those.
type OnPis []Plan

// On returns the plan for each Pi's tools.
func (p Plan) On(pis []toolchain.Tools) (plans OnPis) {
	for _, tools := range pis {
		p.World.Tools = tools
		plans = append(plans, p)
	}
	return plans
}

// nameOf is empty in a run with one Pi, whose reports name none.
func (plans OnPis) nameOf(i int) string {
	if len(plans) == 1 {
		return ""
	}
	return plans[i].World.Tools.PiName
}

func (plans OnPis) names() (names []string) {
	for i := range plans {
		if name := plans.nameOf(i); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (plans OnPis) versions() map[string]string {
	versions := maps.Clone(plans[0].World.Tools.Versions)
	if names := plans.names(); names != nil {
		versions["pi"] = strings.Join(names, ", ")
	}
	return versions
}
