package feature

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Shard gives the scenarios to count shards in turn, by path and line, and returns shard number index, from 1.
// So the shards differ by at most one scenario, and a slow file is spread over all of them.
func Shard(scenarios []*Scenario, index, count int) (hand []*Scenario) {
	for i, scenario := range byLocation(scenarios) {
		if i%count == index-1 {
			hand = append(hand, scenario)
		}
	}
	return hand
}

// Digest differs between two choices unless they have the same scenarios, files, goals and extra words.
func Digest(scenarios []*Scenario, goals []Goal, extra []string) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%v\n%q\n", goals, extra)
	var file *File
	for _, scenario := range byLocation(scenarios) {
		if scenario.File != file {
			file = scenario.File
			_, _ = hash.Write(file.Source)
		}
		_, _ = fmt.Fprintf(hash, "\n%q\n", scenario.Location())
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

func byLocation(scenarios []*Scenario) []*Scenario {
	return slices.SortedFunc(slices.Values(scenarios), func(a, b *Scenario) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Line, b.Line))
	})
}
