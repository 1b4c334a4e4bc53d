// Package near finds what a mistyped text may have meant.
package near

import (
	"cmp"
	"slices"
	"strings"
)

// comparedRunes keeps a long text cheap to compare.
const comparedRunes = 200

// Distance counts the runes to add, drop or replace to make one text of the other.
func Distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	return lastRow(a, b, row)[len(b)]
}

// distanceToPart is the least Distance from a to any part of b.
func distanceToPart(a, b []rune) int { return slices.Min(lastRow(a, b, make([]int, len(b)+1))) }

func lastRow(a, b []rune, row []int) []int {
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row
}

// Holds reports whether a text has each of the words in it, in any letter case.
func Holds(text string, words ...string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
}

// Nearest gives the three texts, or fewer, that come nearest to holding the words. The nearest is first.
func Nearest(texts []string, words ...string) []string {
	distances := map[string]int{}
	var distinct []string
	for _, text := range texts {
		if _, seen := distances[text]; seen {
			continue
		}
		distinct = append(distinct, text)
		for _, word := range words {
			distances[text] += distanceToPart(folded(word), folded(text))
		}
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return distinct[:min(len(distinct), 3)]
}

func folded(text string) []rune {
	runes := []rune(strings.ToLower(text))
	return runes[:min(len(runes), comparedRunes)]
}
