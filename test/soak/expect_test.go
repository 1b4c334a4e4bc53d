package soak

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This is the model of a rewind. It knows nothing of diffs: no word is in a file twice, so it merges word by word.

// delta is what one path went through.
type delta struct {
	path     string
	from, to node
	// onDiskAlone is set for a rewind's, if it passed by the unsaved text of the file's buffer.
	onDiskAlone bool
}

func (d delta) String() string { return fmt.Sprintf("%s: %v to %v;", d.path, d.from, d.to) }

func reversed(deltas []delta) []delta {
	var back []delta
	for _, one := range slices.Backward(deltas) {
		back = append(back, delta{path: one.path, from: one.to, to: one.from, onDiskAlone: one.onDiskAlone})
	}
	return back
}

func deltasOf(path string, deltas []delta) []delta {
	return slices.DeleteFunc(slices.Clone(deltas), func(one delta) bool { return one.path != path })
}

// isUndisturbed tells whether each delta of one path finds it just as it expects.
func isUndisturbed(current node, deltas []delta) bool {
	for _, one := range deltas {
		if current != one.from {
			return false
		}
		current = one.to
	}
	return true
}

// outcomes are all that one path may rightly hold after its deltas. With none, the rewind must be refused.
func outcomes(current node, deltas []delta) []node {
	possible := []node{current}
	for at, one := range deltas {
		var next []node
		for _, state := range possible {
			reached := one.applyTo(state)
			// The user has gone ahead by hand.
			if len(reached) == 0 && slices.ContainsFunc(deltas[at:], func(later delta) bool { return later.to.sameBytes(state) }) {
				reached = []node{state}
			}
			next = append(next, slices.DeleteFunc(reached, func(found node) bool { return slices.Contains(next, found) })...)
		}
		possible = next
	}
	return possible
}

func (d delta) applyTo(current node) []node {
	result := d.to
	if current.kind == d.to.kind && current.mode != d.from.mode {
		result.mode = current.mode
	}
	switch {
	case current.sameBytes(d.from):
		return []node{result}
	case current.kind == "":
		// What the user has removed stays removed.
		return []node{current}
	case d.from.sameBytes(d.to) && current.kind == d.to.kind, current.sameBytes(d.to):
		result.bytes = current.bytes
		return []node{result}
	case !current.isText() || !d.from.isText() || !d.to.isText():
		return nil
	}
	var merged []node
	for _, words := range mergeWords(split(d.from.bytes), split(d.to.bytes), split(current.bytes)) {
		result.bytes = join(words)
		merged = append(merged, result)
	}
	return merged
}

var spacedWord = regexp.MustCompile(`(\r?\n| )[^ \r\n]*`)

// split gives each word with the space or the line end before it. The first word gets the text's last line end.
func split(text string) []string {
	body := strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	return spacedWord.FindAllString(text[len(body):]+body, -1)
}

func join(words []string) string {
	text := strings.Join(words, "")
	start := strings.IndexByte(text, '\n') + 1
	return text[start:] + text[:start]
}

func withoutWords(text string, unwanted []string) string {
	return join(slices.DeleteFunc(split(text), func(word string) bool { return slices.Contains(unwanted, strings.TrimSpace(word)) }))
}

// mergeWords has several results where a word comes back to a place at which the user has added words too.
func mergeWords(from, to, current []string) [][]string {
	goes := func(word string) bool { return slices.Contains(from, word) && !slices.Contains(to, word) }
	texts := [][]string{slices.DeleteFunc(current, goes)}
	for at, word := range to {
		if slices.Contains(from, word) || slices.Contains(texts[0], word) {
			continue
		}
		var longer [][]string
		for _, text := range texts {
			first, last := room(text, to[:at], to[at+1:])
			for place := first; place <= last; place++ {
				longer = append(longer, slices.Insert(slices.Clone(text), place, word))
			}
		}
		if texts = longer; len(texts) == 0 {
			break
		}
	}
	return texts
}

// room gives the first and the last place in text that is after some words and before others.
func room(text, after, before []string) (first, last int) {
	last = len(text)
	for place, word := range text {
		if slices.Contains(after, word) {
			first = place + 1
		} else if slices.Contains(before, word) {
			last = min(last, place)
		}
	}
	return first, last
}
