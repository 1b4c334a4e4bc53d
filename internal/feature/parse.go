// Package feature finds, parses and chooses Gherkin scenarios, and knows which goals they prove.
package feature

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"pivi/internal/files/bounded"
)

// File is a parsed feature file. Source has no byte-order mark and no CR, and its doc strings are indented with spaces.
type File struct {
	Path   string
	Source []byte
	// Skeleton is Source with empty doc strings, and all else on the same lines. Each Step has its own Doc.
	Skeleton  []byte
	Scenarios []*Scenario

	title, boundary string
	goals           []int
	prose           []proseLine
}

// Scenario is a plain scenario or one example row of an outline, with its backgrounds' steps first.
type Scenario struct {
	File  *File
	Name  string
	Line  int
	Tags  []string
	Goals []int
	Steps []Step
	// Unfilled are the words in angle brackets that no other step gives, and its examples have no column for.
	Unfilled []string

	// lines are those that choose it in PATH:LINE.
	lines []int
}

// Step is a step with the values of its example row filled in.
type Step struct {
	Keyword, Text    string
	Line             int
	HasDoc, HasTable bool
	// Doc is the doc string, with an example row's values put in.
	Doc string
}

// Location is the scenario's PATH:LINE.
func (s *Scenario) Location() string { return s.File.At(s.Line) }

// At names a line of the file.
func (f *File) At(line int) string { return fmt.Sprintf("%s:%d", f.Path, line) }

func (f *File) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", f.At(line), fmt.Sprintf(format, args...))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parse(path string) (*File, error) {
	source, err := bounded.ReadFile(path, maxFileMiB)
	if err != nil {
		return nil, err
	}
	file := &File{Path: path, Source: []byte(lineEnds.Replace(strings.TrimPrefix(string(source), "\uFEFF")))}
	if err := file.checkLines(); err != nil {
		return nil, err
	}
	newID := (&messages.Incrementing{}).NewId
	built, err := build(file.Source, newID)
	if err == nil && spaceIndent(file.Source, built.spans) {
		built, err = build(file.Source, newID)
	}
	if err != nil {
		return nil, file.syntaxError(err)
	}
	file.Skeleton = emptied(file.Source, built.spans)
	document := built.GetGherkinDocument()
	if document.Feature == nil {
		return file, nil
	}
	if err := file.checkExpansion(document.Feature); err != nil {
		return nil, err
	}
	tree := outline{file: file, dialect: gherkin.DialectsBuiltin().GetDialect(document.Feature.Language),
		steps: map[string]*messages.Step{}, lines: map[string][]int{}, unfilled: map[string][]string{}}
	tree.feature(document.Feature)
	for _, pickle := range gherkin.Pickles(*document, path, newID) {
		file.Scenarios = append(file.Scenarios, tree.compile(pickle))
	}
	return file, errors.Join(tree.problems...)
}

func (f *File) checkLines() error {
	number := 0
	for line := range bytes.Lines(f.Source) {
		number++
		if !utf8.Valid(line) {
			return f.errorAt(number, "this is not UTF-8; save the file as UTF-8")
		}
		if len(line) >= bufio.MaxScanTokenSize {
			return f.errorAt(number, "a line may have up to 64 KB; put the text in a fixture file")
		}
	}
	return nil
}

var (
	parserPosition = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)`)
	parserWords    = strings.NewReplacer(
		"#EOF", "the end of the file", "#Language", "# language:", "#TagLine", "@tags", "#FeatureLine", "Feature:",
		"#RuleLine", "Rule:", "#BackgroundLine", "Background:", "#ScenarioLine", "Scenario:", "#ExamplesLine", "Examples:",
		"#StepLine", "a step", "#TableRow", "a table row", "#DocStringSeparator", `"""`, "#Other", "text",
		", #Comment", "", ", #Empty", "")
)

// syntaxError keeps the parser's first complaint, since the later ones mostly follow from it.
func (f *File) syntaxError(err error) error {
	match := parserPosition.FindStringSubmatch(err.Error())
	if match == nil {
		return fmt.Errorf("%s: syntax error: %w", f.Path, err)
	}
	cause := parserWords.Replace(match[2])
	if strings.Contains(cause, "\u00a0") {
		cause += ", which has a no-break space"
	}
	return fmt.Errorf("%s:%s: syntax error: %s", f.Path, match[1], cause)
}

func (o *outline) compile(pickle *messages.Pickle) *Scenario {
	scenario := &Scenario{File: o.file, Name: pickle.Name, Line: int(pickle.Location.Line), Tags: []string{}}
	for _, id := range pickle.AstNodeIds {
		scenario.lines = append(scenario.lines, o.lines[id]...)
		scenario.Unfilled = o.unfilled[id]
	}
	tagged := map[string]bool{}
	for _, tag := range pickle.Tags {
		if tagged[tag.Name] {
			continue
		}
		tagged[tag.Name] = true
		scenario.Tags = append(scenario.Tags, tag.Name)
		if number, ok := goalNumber(tag.Name); ok {
			scenario.Goals = append(scenario.Goals, number)
		}
	}
	for _, step := range pickle.Steps {
		written := o.steps[step.AstNodeIds[0]]
		doc := ""
		if written.DocString != nil {
			doc = step.Argument.DocString.Content
		}
		scenario.Steps = append(scenario.Steps, Step{
			Keyword: written.Keyword, Text: step.Text, Doc: doc, Line: int(written.Location.Line),
			HasDoc: written.DocString != nil, HasTable: written.DataTable != nil,
		})
	}
	return scenario
}
