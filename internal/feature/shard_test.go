package feature

import (
	"testing"

	"pgregory.net/rapid"
)

func TestShardsShareOutEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := []*File{{Path: "a"}, {Path: "b"}, {Path: "c"}}
		var scenarios []*Scenario
		for line := range rapid.IntRange(0, 40).Draw(t, "scenarios") {
			scenarios = append(scenarios, &Scenario{File: rapid.SampledFrom(files).Draw(t, "file"), Line: line})
		}
		count := rapid.IntRange(1, 9).Draw(t, "shards")
		runs := map[*Scenario]int{}
		for index := 1; index <= count; index++ {
			hand := Shard(rapid.Permutation(scenarios).Draw(t, "order"), index, count)
			if least := len(scenarios) / count; len(hand) < least || len(hand) > least+1 {
				t.Fatalf("shard %d has %d scenarios", index, len(hand))
			}
			for _, scenario := range hand {
				runs[scenario]++
			}
		}
		for _, scenario := range scenarios {
			if runs[scenario] != 1 {
				t.Fatalf("%s runs %d times", scenario.Location(), runs[scenario])
			}
		}
	})
}

func TestDigestSeesAnEditedFile(t *testing.T) {
	digest := func(source string) string {
		return Digest([]*Scenario{{File: &File{Path: "a", Source: []byte(source)}, Line: 2}}, nil, nil)
	}
	if before := digest("one"); before != digest("one") || before == digest("two") {
		t.Error("the digest does not follow the file's text")
	}
}
