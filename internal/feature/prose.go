package feature

import (
	"errors"
	"regexp"
)

// proseLine is a line of a description, and the number of the heading above it.
type proseLine struct {
	heading int
	text    string
}

var firstWord = regexp.MustCompile(`^\pL+:?[\s\pZ]+`)

// CheckProse finds steps that Gherkin took for a description, because their keyword is misspelt
// or missing, or their heading is. Such a step would never run, and so never fail.
func (s *Suite) CheckProse(isPhrase func(text string) bool) error {
	var problems []error
	for _, file := range s.files {
		for _, line := range file.prose {
			if isPhrase(line.text) || isPhrase(firstWord.ReplaceAllString(line.text, "")) {
				problems = append(problems, file.errorAt(line.heading,
					`%q below this line would never run; a step needs a heading such as "Scenario:", and a keyword such as "Given" with a plain space`,
					line.text))
				break
			}
		}
	}
	return errors.Join(problems...)
}
