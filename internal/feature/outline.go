package feature

import (
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

// outline walks a file's syntax tree. It indexes what compiled scenarios refer to by id, and
// finds the mistakes that Gherkin accepts but that would silently leave a check out.
type outline struct {
	file     *File
	dialect  *gherkin.Dialect
	steps    map[string]*messages.Step
	lines    map[string][]int
	unfilled map[string][]string
	// background has the steps that come before those of the scenario at hand.
	background []*messages.Step
	problems   []error
}

func (o *outline) problem(at *messages.Location, format string, args ...any) {
	o.problems = append(o.problems, o.file.errorAt(int(at.Line), format, args...))
}

func (o *outline) feature(feature *messages.Feature) {
	o.file.title = feature.Name
	o.file.boundary = boundary(feature.Description)
	for _, tag := range feature.Tags {
		if number, ok := goalNumber(tag.Name); ok {
			o.file.goals = append(o.file.goals, number)
		}
	}
	o.description(feature.Location, feature.Description)
	top := []int{int(feature.Location.Line)}
	for _, child := range feature.Children {
		o.child(child.Background, child.Scenario, top)
		if rule := child.Rule; rule != nil {
			o.description(rule.Location, rule.Description)
			shared := slices.Clip(o.background)
			for _, child := range rule.Children {
				o.child(child.Background, child.Scenario, append(slices.Clone(top), int(rule.Location.Line)))
			}
			o.background = shared
		}
	}
}

func (o *outline) child(background *messages.Background, scenario *messages.Scenario, parents []int) {
	if background != nil {
		o.block(background.Location, background.Description, background.Steps)
		o.background = append(o.background, background.Steps...)
	}
	if scenario == nil {
		return
	}
	o.block(scenario.Location, scenario.Description, scenario.Steps)
	if len(scenario.Steps) == 0 {
		o.problem(scenario.Location, "the scenario has no steps; add some, each starting with a keyword such as Given")
	}
	o.placeholders(scenario, o.background)
	lines := append(slices.Clone(parents), int(scenario.Location.Line))
	for _, step := range scenario.Steps {
		lines = append(lines, int(step.Location.Line))
	}
	o.lines[scenario.Id] = lines
	for _, examples := range scenario.Examples {
		if len(examples.TableBody) == 0 {
			o.problem(examples.Location, "the examples have no rows; add one below the header row")
		}
		for _, row := range examples.TableBody {
			o.lines[row.Id] = []int{int(examples.Location.Line), int(row.Location.Line)}
		}
	}
}

func (o *outline) block(at *messages.Location, description string, steps []*messages.Step) {
	for _, step := range steps {
		o.steps[step.Id] = step
	}
	o.description(at, description)
	// Only the first line: later lines of real prose may well start with "when" or "and".
	first, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	o.miswritten(at, first, o.dialect.StepKeywords(), "")
}

func (o *outline) description(at *messages.Location, description string) {
	headings := slices.Concat(o.dialect.ScenarioKeywords(), o.dialect.ScenarioOutlineKeywords(), o.dialect.BackgroundKeywords())
	for line := range strings.Lines(description) {
		o.miswritten(at, strings.TrimSpace(line), headings, ":")
		o.file.prose = append(o.file.prose, proseLine{int(at.Line), strings.TrimSpace(line)})
	}
}

// miswritten reports a line that is prose to Gherkin only because of its keyword's letter case or spacing.
func (o *outline) miswritten(at *messages.Location, line string, keywords []string, suffix string) {
	plain := strings.ToLower(strings.Join(strings.Fields(line), " "))
	for _, keyword := range keywords {
		if strings.HasPrefix(plain, strings.ToLower(keyword+suffix)) {
			o.problem(at, "%q below this line would never run; start it with exactly %q", line, keyword+suffix)
			return
		}
	}
}
