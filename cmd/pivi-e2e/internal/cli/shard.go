package cli

import (
	"fmt"
	"regexp"
	"strconv"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/internal/feature"
	"pivi/report"
)

var shardFlag = regexp.MustCompile(`^(\d{1,6})/(\d{1,6})$`)

// parseShard gives nil for a run that is not a shard.
func parseShard(text string) (*report.Shard, error) {
	if text == "" {
		return nil, nil
	}
	var shard report.Shard
	if match := shardFlag.FindStringSubmatch(text); match != nil {
		shard.Index, _ = strconv.Atoi(match[1]) // the pattern admits only what fits
		shard.Count, _ = strconv.Atoi(match[2])
	}
	if shard.Index < 1 || shard.Index > shard.Count {
		return nil, fmt.Errorf("--shard %.40q must be I/N with I from 1 to N, such as 2/4", text)
	}
	return &shard, nil
}

// takeShare leaves a shard's plan with its own scenarios, and notes what they were a share of.
func (f *runFlags) takeShare(plan *runner.Plan) {
	shard := plan.Shard
	if shard == nil {
		return
	}
	underTest := fmt.Sprintf("%q %q %q %q %t", f.plugins, f.init, f.extensions, f.steps, plan.World.UserConfig)
	shard.Total = len(plan.Scenarios) * plan.Repeat
	shard.Choice = feature.Digest(plan.Scenarios, plan.Goals, append([]string{underTest, strconv.Itoa(plan.Repeat)}, f.names...))
	plan.Scenarios = feature.Shard(plan.Scenarios, shard.Index, shard.Count)
}
