// Package redact takes a user's paths, and what looks like a secret, out of the texts of one session.
//
// It first learns from all the texts, and only then cleans any. So a secret that one text gives away by its
// place, as in NAME_TOKEN=…, also goes from a text that has it bare, and is spelt the same in both.
package redact

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Mark begins what stands for a secret. A number follows, which is the same for the same secret.
const Mark = "REDACTED-"

var colour = regexp.MustCompile(`\x1b\[[\d;:]*[mK]`)

// Redactor cleans texts of what it has learnt. Nothing can be learnt after the first Clean.
type Redactor struct {
	project string
	homes   []string
	// marks has each secret, and swaps each text that holds one with what takes its place.
	marks, swaps map[string]string
	replacer     *strings.Replacer
}

// New is given the session's working folder, and the home of whoever records it.
func New(project, home string) *Redactor {
	r := &Redactor{project: strings.TrimRight(project, `/\`), marks: map[string]string{}, swaps: map[string]string{}}
	r.addHome(home)
	r.addHome(homeOfProject.FindString(project))
	return r
}

// Learn looks for secrets and homes in a text.
func (r *Redactor) Learn(text string) {
	// A colour's code would join the word after it, or part a name from its value.
	if strings.Contains(text, "\x1b[") {
		text = colour.ReplaceAllString(text, "")
	}
	r.learnHomes(text)
	r.learnPrivateKeys(text)
	for line := range strings.Lines(text) {
		r.learnLine(line)
	}
}

// Secrets counts those that were found.
func (r *Redactor) Secrets() int { return len(r.marks) }

// Clean returns the text with a mark for each secret, "." for the project and "~" for a home.
func (r *Redactor) Clean(text string) string {
	if r.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		for _, old := range slices.SortedFunc(maps.Keys(r.swaps), longestFirst) {
			pairs = append(pairs, old, r.swaps[old])
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	return r.cleanPaths(r.replacer.Replace(text))
}

// CleanField is Clean for the value of a JSON object's field.
func (r *Redactor) CleanField(name, value string) string {
	if mark, known := r.marks[value]; known && secretField.MatchString(name) {
		return mark
	}
	return r.Clean(value)
}

// add notes a secret that was found right after the text before. One that could be a common word goes only from there.
func (r *Redactor) add(before, secret string) {
	if r.marks[secret] == "" {
		r.marks[secret] = fmt.Sprintf("%s%d", Mark, len(r.marks)+1)
	}
	if isDistinct(secret) {
		r.swaps[secret] = r.marks[secret]
	} else if before != "" {
		r.swaps[before+secret] = before + r.marks[secret]
	}
}

func isDistinct(secret string) bool {
	mixed := strings.ContainsAny(secret, "0123456789!#%&*+=?@^") && strings.Trim(secret, "0123456789.") != ""
	return len(secret) >= 16 || (len(secret) >= 6 && mixed)
}
