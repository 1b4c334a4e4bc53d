package sample

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
)

var formats = map[string]string{
	"uri": "https://example.invalid/", "url": "https://example.invalid/", "hostname": "example.invalid", "email": "someone@example.invalid",
	"date": "2026-01-01", "time": "12:00:00Z", "date-time": "2026-01-01T12:00:00Z", "duration": "PT1S",
	"uuid": "00000000-0000-4000-8000-000000000000", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
}

func text(s schema, variant int) (any, error) {
	least := s.count("minLength", 0)
	most := s.count("maxLength", maxBytes)
	format, _ := s["format"].(string)
	plain := "example"
	if variant > 0 {
		plain = strconv.Itoa(variant) + plain
	}
	plain += strings.Repeat("x", max(0, least-len(plain)))
	candidates := []string{plain[:min(len(plain), most)]}
	if formats[format] != "" {
		candidates = []string{formats[format]}
	}
	pattern, _ := s["pattern"].(string)
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("the pattern %.100q cannot be read", pattern)
	}
	tree, _ := syntax.Parse(pattern, syntax.Perl) // It has just been compiled.
	for _, repeats := range []int{1, 0, least} {
		candidates = append(candidates, matching(tree, repeats))
	}
	for _, candidate := range candidates {
		if length := utf8.RuneCountInString(candidate); length >= least && length <= most && expression.MatchString(candidate) {
			return candidate, nil
		}
	}
	return nil, errors.New("no text was found that fits its pattern and length")
}

// matching spells a regular expression, with each open repetition taken so many times.
func matching(tree *syntax.Regexp, repeats int) string {
	times := 1
	switch tree.Op { //nolint:exhaustive // The others spell nothing, or just their parts.
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		return oneIn(tree.Rune)
	case syntax.OpAlternate:
		return matching(tree.Sub[0], repeats)
	case syntax.OpQuest:
		times = 0
	case syntax.OpStar:
		times = repeats
	case syntax.OpPlus:
		times = max(1, repeats)
	case syntax.OpRepeat:
		if times = max(tree.Min, repeats); tree.Max >= 0 {
			times = min(times, tree.Max)
		}
	}
	var parts strings.Builder
	for _, part := range tree.Sub {
		parts.WriteString(matching(part, repeats))
	}
	// What is too long already need not grow.
	return strings.Repeat(parts.String(), min(times, maxBytes/max(1, parts.Len())+1))
}

// oneIn prefers a letter or a digit among the ranges of a class.
func oneIn(ranges []rune) string {
	for _, wanted := range "aA1" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= wanted && wanted <= ranges[i+1] {
				return string(wanted)
			}
		}
	}
	return string(ranges[:min(1, len(ranges))])
}

// number is 1, or as near to that as the bounds allow.
func number(s schema, whole bool, variant int) (any, error) {
	above := s.number("exclusiveMinimum", math.Inf(-1))
	below := s.number("exclusiveMaximum", math.Inf(1))
	low := max(above, s.number("minimum", above))
	high := min(below, s.number("maximum", below))
	step := s.number("multipleOf", 1)
	nearest := math.Round(max(low, min(high, 1))/step) * step
	candidates := []float64{nearest + float64(variant)*step, nearest, nearest + step, nearest - step}
	if s["multipleOf"] == nil {
		candidates = append(candidates, (low+high)/2)
	}
	for _, n := range candidates {
		if n >= low && n <= high && n > above && n < below && (!whole || n == math.Trunc(n)) {
			return n + 0, nil // That makes 0 of -0.
		}
	}
	return nil, errors.New("no number was found between its bounds")
}
