package feature

import (
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"
)

// docs/e2e.md states each of these.
const (
	maxFileMiB   = 4
	maxColumns   = 100
	maxParts     = 200_000
	maxFilledMiB = 64
)

// expansion measures a file's scenarios before Gherkin makes them. Backgrounds, tags and example rows multiply each
// other, and a cell may hold the placeholder of a later column, so a small file can stand for any amount of text.
type expansion struct {
	file         *File
	parts, bytes int
}

func (f *File) checkExpansion(feature *messages.Feature) error {
	e := expansion{file: f}
	var background []string
	for _, child := range feature.Children {
		if err := e.child(&background, child.Background, child.Scenario, len(feature.Tags)); err != nil {
			return err
		}
		if rule := child.Rule; rule != nil {
			inherited := slices.Clip(background)
			for _, child := range rule.Children {
				if err := e.child(&inherited, child.Background, child.Scenario, len(feature.Tags)+len(rule.Tags)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func textsOf(steps []*messages.Step) (texts []string) {
	for _, step := range steps {
		texts = append(texts, step.Text)
		if doc := step.DocString; doc != nil {
			texts = append(texts, doc.Content, doc.MediaType)
		}
		if step.DataTable != nil {
			for _, row := range step.DataTable.Rows {
				for _, cell := range row.Cells {
					texts = append(texts, cell.Value)
				}
			}
		}
	}
	return texts
}

func (e *expansion) child(inherited *[]string, background *messages.Background, scenario *messages.Scenario, tags int) error {
	if background != nil {
		*inherited = append(*inherited, textsOf(background.Steps)...)
	}
	if scenario == nil {
		return nil
	}
	texts := slices.Concat(*inherited, []string{scenario.Name}, textsOf(scenario.Steps))
	tags += len(scenario.Tags)
	if len(scenario.Examples) == 0 {
		return e.add(texts, tags, nil, &messages.TableRow{Location: scenario.Location})
	}
	e.parts += len(texts)
	for _, examples := range scenario.Examples {
		for _, row := range examples.TableBody {
			if err := e.add(texts, tags+len(examples.Tags), examples.TableHeader.Cells, row); err != nil {
				return err
			}
		}
	}
	return e.check(scenario.Location)
}

func (e *expansion) add(texts []string, tags int, header []*messages.TableCell, row *messages.TableRow) error {
	if len(header) > maxColumns {
		return e.file.errorAt(int(row.Location.Line), "examples may have up to %d columns", maxColumns)
	}
	e.parts += len(texts) + tags
	for _, text := range texts {
		e.bytes += len(text)
		for column, name := range header {
			placeholder := "<" + name.Value + ">"
			value := row.Cells[column].Value
			e.bytes += strings.Count(text, placeholder) * len(value)
			if err := e.check(row.Location); err != nil {
				return err
			}
			text = strings.ReplaceAll(text, placeholder, value)
		}
	}
	return e.check(row.Location)
}

func (e *expansion) check(at *messages.Location) error {
	const filled = "with backgrounds and example rows filled in, a file may have up to "
	switch {
	case e.parts > maxParts:
		return e.file.errorAt(int(at.Line), filled+"%d scenarios, steps and tags; split it", maxParts)
	case e.bytes > maxFilledMiB<<20:
		return e.file.errorAt(int(at.Line), filled+"%d MiB of text; put long text in a fixture file", maxFilledMiB)
	}
	return nil
}
