package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pivi/internal/files/bounded"
)

// docs/e2e.md states both.
const (
	maxReportMiB = 256
	maxTracesMiB = 1024
)

// Shard says which part of a larger run a result is.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Total is how many results all the shards hold together.
	Total int `json:"total"`
	// Choice is a digest of what the shards share out, which is the same in each of them.
	Choice string `json:"choice"`
}

// Load reads the result that Save wrote into dir. It draws the verdict afresh.
func Load(dir string) (*Result, error) {
	path := filepath.Join(dir, jsonFile)
	data, err := bounded.ReadFile(path, maxReportMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist, so no run has finished with --out %s", path, dir)
	} else if err != nil {
		return nil, err
	}
	var result Result
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &result); err != nil {
		return nil, fmt.Errorf("%s is damaged; run the scenarios again: %w", path, err)
	}
	if result.Format != format {
		return nil, fmt.Errorf("%s has format %d, and this pivi-e2e reads format %d; use the release that wrote it", path, result.Format, format)
	}
	result.Conclude()
	return &result, nil
}

// Merge joins the report folders of all the shards of one run, or loads that of a whole run.
func Merge(dirs []string) (*Result, error) {
	var parts []*Result
	holders := map[int]string{}
	for _, dir := range dirs {
		part, err := Load(dir)
		if err == nil {
			err = part.loadTraces(dir)
		}
		if err != nil || part.Shard == nil && len(dirs) == 1 {
			return part, err
		}
		if part.Shard == nil {
			return nil, fmt.Errorf("%s is not a shard; only runs with --shard can be merged", dir)
		}
		for i, earlier := range parts {
			if difference := earlier.differenceFrom(part); difference != "" {
				return nil, fmt.Errorf("%s and %s are not shards of one run: %s", dirs[i], dir, difference)
			}
		}
		parts = append(parts, part)
		if other, held := holders[part.Shard.Index]; held {
			return nil, fmt.Errorf("shard %d/%d is given twice, as %s and %s; name each once", part.Shard.Index, part.Shard.Count, other, dir)
		}
		holders[part.Shard.Index] = dir
	}
	count := parts[0].Shard.Count
	for index := 1; index <= count; index++ {
		if holders[index] == "" {
			return nil, fmt.Errorf("shard %d/%d is missing; name the report folders of all %d", index, count, count)
		}
	}
	return join(parts)
}

func (r *Result) differenceFrom(other *Result) string {
	if r.Shard.Count != other.Shard.Count {
		return fmt.Sprintf("one is of %d shards, the other of %d", r.Shard.Count, other.Shard.Count)
	}
	for _, tool := range []string{"nvim", "pi"} {
		// A shard with no scenario in the editor has no Neovim.
		if r.Versions[tool] != other.Versions[tool] && r.Versions[tool] != "" && other.Versions[tool] != "" {
			return fmt.Sprintf("one ran %s %s, the other %s", tool, r.Versions[tool], other.Versions[tool])
		}
	}
	if r.Shard.Choice != other.Shard.Choice || !slices.Equal(r.Pis, other.Pis) {
		return "their features or arguments differ"
	}
	return ""
}

func join(parts []*Result) (*Result, error) {
	whole := *parts[0]
	whole.Shard = nil
	whole.Scenarios = nil
	whole.Violations = nil
	whole.Versions = map[string]string{}
	for _, part := range slices.Backward(parts) {
		maps.Copy(whole.Versions, part.Versions)
	}
	seen := map[attempt]bool{}
	for _, part := range parts {
		whole.Interrupted = whole.Interrupted || part.Interrupted
		whole.DurationMS = max(whole.DurationMS, part.DurationMS)
		whole.Scenarios = append(whole.Scenarios, part.Scenarios...)
		whole.Violations = append(whole.Violations, part.Violations...)
		for _, scenario := range part.Scenarios {
			seen[scenario.attempt()] = true
		}
	}
	if total := parts[0].Shard.Total; len(seen) != total || len(whole.Scenarios) != total {
		return nil, fmt.Errorf("the shards do not hold each of their run's %d scenarios exactly once; run them again", total)
	}
	slices.SortStableFunc(whole.Scenarios, func(a, b Scenario) int { return a.attempt().compare(b.attempt()) })
	slices.SortStableFunc(whole.Violations, func(a, b Violation) int { return a.attempt().compare(b.attempt()) })
	whole.Conclude()
	return &whole, nil
}

// compare orders by file, line and round. One shard has all of a scenario, with its Pis in order.
func (a attempt) compare(b attempt) int {
	split := func(location string) (string, int) {
		at := strings.LastIndexByte(location, ':')
		line, _ := strconv.Atoi(location[at+1:]) // without a line it comes first
		return location[:at+1], line
	}
	fileA, lineA := split(a.location)
	fileB, lineB := split(b.location)
	return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(lineA, lineB), cmp.Compare(a.round, b.round))
}
