package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"pivi/harness"
	"pivi/internal/feature"
)

// sightings are the points at which the scenarios could not follow the extension further.
type sightings struct {
	mu                     sync.Mutex
	asking, hosts, aborted []string
	// worked are the tools with a call that succeeded, and refusals has the first line of each one's last failure.
	worked   []string
	refusals map[string]string
}

func (c *Check) observe(_ context.Context, scenario *feature.Scenario, world *harness.World) {
	d := c.draftOf(scenario)
	s := &c.seen
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, address := range world.Network().Stopped() {
		s.hosts = union(s.hosts, address.String())
	}
	if d.subject != "" && slices.ContainsFunc(world.Timeline().Events(), func(event harness.Event) bool { return event.Kind == "picker" }) {
		s.asking = union(s.asking, d.subject)
	}
	if d.tool == "" {
		return
	}
	for _, result := range world.Pis().Calls.Results() {
		switch {
		case result.Tool != d.tool:
		case result.Aborted:
			s.aborted = union(s.aborted, d.tool)
		case result.Failed:
			if s.refusals == nil {
				s.refusals = map[string]string{}
			}
			s.refusals[d.tool], _, _ = strings.Cut(world.Sandbox().Mask(strings.TrimSpace(result.Text)), "\n")
		default:
			s.worked = union(s.worked, d.tool)
		}
	}
}

func (c *Check) untried() []string {
	if !c.registered.loaded {
		return []string{"all else, since Pi did not start with the extension"}
	}
	s := &c.seen
	left := omissions{
		"what follows an answer, as each dialog was cancelled in":                             s.asking,
		"what follows a reply from the network, as every attempt was stopped":                 s.hosts,
		"the end of a tool that was still at work, and stopped at an abort (raise --timeout)": s.aborted,
	}
	lines := slices.Concat(c.omitted, left.lines())
	for _, tool := range slices.Sorted(maps.Keys(s.refusals)) {
		if !slices.Contains(s.worked, tool) {
			lines = append(lines, fmt.Sprintf("a call of %s that succeeds, as each made-up one failed: %.120s", tool, s.refusals[tool]))
		}
	}
	return append(lines, "commands with arguments, whether any result is right, and what a slow timer does")
}
