package tagexpr

import (
	"slices"
	"strings"
	"testing"

	"pivi/test/rapidseed"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

var names = []string{"@a", "@b", "@goal-1", "@not", "@x(1)", `@y\z`}

// draw writes a random expression with only the brackets that precedence needs, and says what it is worth.
func draw(t *rapid.T, tags []string, depth, binding int) (text string, value bool) {
	const (
		or = iota
		and
		not
		tag
	)
	kind := tag
	if depth > 0 {
		kind = rapid.IntRange(or, tag).Draw(t, "kind")
	}
	if kind == tag {
		name := rapid.SampledFrom(names).Draw(t, "tag")
		return strings.NewReplacer("(", `\(`, ")", `\)`, `\`, `\\`).Replace(name), slices.Contains(tags, name)
	}
	left, a := draw(t, tags, depth-1, kind)
	right, b := draw(t, tags, depth-1, kind)
	text = []string{left + " or " + right, left + "\tand " + right, "not " + left}[kind]
	if kind < binding {
		text = "(" + text + ")"
	}
	return text, []bool{a || b, a && b, !a}[kind]
}

func TestAnExpressionIsWorthWhatItsTreeIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tags := rapid.SliceOf(rapid.SampledFrom(names)).Draw(t, "tags")
		text, want := draw(t, tags, 4, 0)
		expr, err := Parse(text)
		if err != nil || expr(tags) != want {
			t.Fatalf("%s on %v: want %v; error %v", text, tags, want, err)
		}
	})
}

func TestWhateverParsesHasANegation(t *testing.T) {
	words := rapid.SampledFrom([]string{"@a", "@b", "and", "or", "not", "(", ")", `\`, "&&", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 1, 4).Draw(t, "words"), " ")
		expr, err := Parse(text)
		if err != nil {
			return
		}
		negation, err := Parse("not (" + text + ")")
		if tags := []string{"@a"}; err != nil || negation(tags) == expr(tags) {
			t.Fatalf("not (%s) is no negation; error %v", text, err)
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"@a and":                    "at the end",
		"@a &&":                     `found "&&"`,
		"~@a":                       `found "~@a"`,
		"smoke":                     "starts with @",
		"(@a":                       `expected ")"`,
		"@a)":                       `found ")"`,
		`@a\`:                       "expected a tag",
		strings.Repeat("(", 100000): "more than",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %s", text, err, want)
		}
	}
}
