package near

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestTheNearestComeFirstAndOnce(t *testing.T) {
	texts := []string{"Tea", "A long name, with a Snapshot in it", "A long name, with a Snapshot in it", "A shot", "Coffee", "Milk"}
	if got := Nearest(texts, "SNAPSOT"); len(got) != 3 || !slices.Equal(got[:2], []string{texts[1], "A shot"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPartIsAtNoDistanceAndNothingElseIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[abé]{0,4}`).Draw(t, "word")
		text := rapid.StringMatching(`[abé]{0,12}`).Draw(t, "text")
		distance := distanceToPart([]rune(word), []rune(text))
		if (distance == 0) != Holds(strings.ToUpper(text), word) || distance > Distance([]rune(word), []rune(text)) {
			t.Fatalf("distance %d", distance)
		}
	})
}
