package steps

import (
	"regexp"
	"slices"
	"strings"
)

// Subject is the phrases about one thing.
type Subject struct {
	Title string
	Steps []Entry
}

// Entry presents a phrase to a reader.
type Entry struct{ Example, Description string }

// subjects is in the order of the list. A phrase belongs to the last one whose words it has.
var subjects = []struct {
	title string
	words *regexp.Regexp
}{
	{"The editor", regexp.MustCompile(``)},
	{"The screen", regexp.MustCompile(`^the screen|highlighted`)},
	{"Files", regexp.MustCompile(`^(a|the) (file|folder|project)\b`)},
	{"Pi", regexp.MustCompile(`\bPi\b|\bsession\b|trusted`)},
	{"The model's script", regexp.MustCompile(`^the model`)},
	{"What the model was sent", regexp.MustCompile(`^the model was|\brequest\b|^the tool`)},
	{"Terminal components", regexp.MustCompile(`^I replay|^frame`)},
}

// piviMark starts the description of a phrase that needs pivi.
const piviMark = "pivi: "

// Subjects lists every phrase. Each file of the user's own is a subject, after the built-in ones.
func (r Registry) Subjects() []Subject {
	var list []Subject
	for _, subject := range subjects {
		list = append(list, Subject{Title: subject.title})
	}
	for _, p := range r.all() {
		title := p.subject()
		at := slices.IndexFunc(list, func(s Subject) bool { return s.Title == title })
		if at < 0 {
			at = len(list)
			list = append(list, Subject{Title: title})
		}
		description := p.Description
		if rest, marked := strings.CutPrefix(description, piviMark); marked && rest != "" {
			description = strings.ToUpper(rest[:1]) + rest[1:]
		}
		list[at].Steps = append(list[at].Steps, Entry{p.Example, description})
	}
	return list
}

func (p *phrase) subject() (title string) {
	if p.own != nil {
		return "Your own, from " + p.own.file.path
	}
	if strings.HasPrefix(p.Description, piviMark) {
		return "Only with pivi"
	}
	for _, subject := range subjects {
		if subject.words.MatchString(p.Pattern) {
			title = subject.title
		}
	}
	return title
}
