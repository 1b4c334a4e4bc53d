package feature

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func outlineWith(column, check string) map[string]string {
	const text = "Feature: F\n Scenario Outline: o\n  When I type \"<%[1]s>\"\n  Then it lacks \"%s\"\n  Examples:\n   | %[1]s |\n   | x |\n"
	return map[string]string{"a.feature": fmt.Sprintf(text, column, check)}
}

func TestKeysAndMarkupAreNoPlaceholders(t *testing.T) {
	for _, check := range []string{"<CR>", "<C-s>", "<leader>", "<div>", "<kiln>hot</kiln>", "a <b and c> 1 </b and c>", "1 < 2 > 0"} {
		project(t, outlineWith("word", check))
		if unfilled := load(t, "a.feature").Scenarios[0].Unfilled; len(unfilled) > 0 {
			t.Errorf("%s has the placeholders %q", check, unfilled)
		}
	}
}

func TestOneSlipInAColumnsNameIsRefused(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		column := rapid.StringMatching(`[v-zé]{2}[v-zé.]{2,7}`).Draw(r, "column")
		letters := []rune(column)
		at := rapid.IntRange(0, len([]rune(column))-2).Draw(r, "at")
		switch rapid.SampledFrom([]string{"drop", "add", "swap", "change", "capitals"}).Draw(r, "slip") {
		case "drop":
			letters = slices.Delete(letters, at, at+1)
		case "add":
			letters = slices.Insert(letters, at, 'q')
		case "swap":
			letters[at], letters[at+1] = letters[at+1], letters[at]
		case "change":
			letters[at] = 'q'
		case "capitals":
			letters = []rune(strings.ToUpper(column))
		}
		name := "<" + string(letters) + ">"
		project(t, outlineWith(column, name))
		_, err := Load([]string{"a.feature"})
		if refused := err != nil && strings.Contains(err.Error(), name+" is no column"); refused != (string(letters) != column) {
			r.Fatalf("%s for <%s>: %v", name, column, err)
		}
	})
}
