package check

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
)

// mark is the first line of each file that a check writes, and that the next may remove.
const mark = "# Written by `pivi-e2e check`, which replaces it. To keep it as a test, copy it into your features folder.\n"

// place is where Pi runs, as it is named in a file's name.
type place string

const (
	inRPC      place = "rpc"
	inTerminal place = "terminal"
	// inNarrow is a terminal that is narrow from the start.
	inNarrow place = "narrow"
)

const (
	wide   = "the editor is 160 columns by 40 rows"
	narrow = "the editor is 40 columns by 24 rows"
	idle   = "Pi is idle"
)

var placeTitles = map[place]string{inRPC: "in RPC mode", inTerminal: "in Pi's terminal", inNarrow: "in a narrow terminal"}

// draft is one scenario, which gets a file of its own. A step's doc string follows it after a line feed.
type draft struct {
	file, title  string
	place        place
	given, steps []string
	// subject is the command, the tool or the shortcut that it tries, if any.
	subject string
	// tool is the name of the tool that it calls.
	tool string
}

// isBasic reports whether the scenario does only what every other does too.
func (d draft) isBasic() bool { return d.file == "load" || d.file == "prompt" }

// needsReply reports whether the scenario fails if no prompt reaches the model.
func (d draft) needsReply() bool {
	return d.tool != "" || len(d.given) > 0 || d.file == "fork" || d.file == "tree"
}

// allowances are what an extension may do with no finding.
var allowances = []string{
	"every dialog is cancelled", "a tool may refuse its arguments", "Pi may try the network", "an extension may quit Pi",
	`the model replies "OK." to any other request`,
}

// standIns keep an extension from the user's browser, clipboard and editor.
var standIns = []string{
	`a program "open" that prints ""`, `a program "xdg-open" that prints ""`, `a program "pbcopy" that reads its input`,
	`the environment variable "EDITOR" is "true"`,
}

// exampleFile has the name that a made-up argument has.
const exampleFile = "a file \"example\" containing:\nThe tide turns at six."

func (d draft) text(loads []string) string {
	given := slices.Clone(loads)
	steps := d.steps
	switch d.place {
	case inRPC:
		steps = slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == narrow })
	case inTerminal:
		given = append(given, "Pi runs in its terminal", wide, "every line must fit Pi's terminal")
	case inNarrow:
		given = append(given, "Pi runs in its terminal", narrow, "every line must fit Pi's terminal")
	}
	title := d.title + ", " + placeTitles[d.place]
	return mark + "Feature: " + title + "\n\n  Background:\n" + spell("Given", slices.Concat(allowances, standIns, []string{exampleFile})) +
		"\n  Scenario: " + title + "\n" + spell("Given", slices.Concat(given, d.given)) + spell("When", steps)
}

var isCheck = regexp.MustCompile(`^(Pi is idle|Pi has the command|Pi's output|the model was|the model is holding|every request|the file)`)

func spell(opening string, steps []string) (text string) {
	last := ""
	for _, step := range steps {
		keyword := opening
		if isCheck.MatchString(step) {
			keyword = "Then"
		}
		shown := keyword
		if keyword == last {
			shown = "And"
		}
		last = keyword
		line, doc, hasDoc := strings.Cut(step, "\n")
		if text += "    " + shown + " " + line + "\n"; hasDoc {
			text += feature.DocString(doc)
		}
	}
	return text
}

// loads gives the steps that load the extension.
func (c *Check) loads(folder string) (steps []string, err error) {
	for _, source := range c.Sources {
		if source.Name != "" {
			steps = append(steps, "Pi has the package "+feature.Quote(source.String()))
			continue
		}
		path, err := pathInStep(folder, source.Path)
		if err != nil {
			return nil, err
		}
		phrase := "Pi has the extension "
		if toolchain.IsTarball(path) {
			phrase = "Pi has the package "
		}
		steps = append(steps, phrase+feature.Quote(path))
	}
	return steps, nil
}

// pathInStep prefers a path from the current folder, which still holds in a copy of the feature. A step looks beside its
// feature first, and there "." and ".." are something else.
func pathInStep(folder, path string) (string, error) {
	current, err := paths.Real(".")
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(current, path)
	if err != nil || !filepath.IsLocal(relative) {
		return path, nil //nolint:nilerr // The absolute path holds anywhere.
	}
	if _, err := os.Lstat(filepath.Join(folder, relative)); err != nil {
		return relative, nil //nolint:nilerr // Nothing of that name is beside the feature.
	}
	resolved, err := paths.Real(folder)
	if fromFeature, _ := filepath.Rel(resolved, path); err == nil && filepath.Join(current, folder) == resolved {
		return fromFeature, nil
	}
	return path, err
}

var notInName = regexp.MustCompile(`[^a-z0-9_]+`)

// write returns the scenarios of the files, in the drafts' order.
func (c *Check) write(folder string, drafts []draft) ([]*feature.Scenario, error) {
	loads, err := c.loads(folder)
	if err != nil {
		return nil, err
	}
	c.drafts = map[string]draft{}
	var files []string
	for _, d := range drafts {
		name := fmt.Sprintf("%.60s-%s", strings.Trim(notInName.ReplaceAllString(strings.ToLower(d.file), "-"), "-"), d.place)
		path := filepath.Join(folder, name+".feature")
		for n := 2; exists(path); n++ {
			path = filepath.Join(folder, fmt.Sprintf("%s-%d.feature", name, n))
		}
		if err := os.WriteFile(path, []byte(d.text(loads)), 0o644); err != nil {
			return nil, err
		}
		c.drafts[path] = d
		files = append(files, path)
	}
	suite, err := feature.Load(files)
	if err != nil {
		return nil, err
	}
	return suite.Scenarios, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// clearFolder leaves any file that no check has written.
func (c *Check) clearFolder() error {
	entries, err := os.ReadDir(c.Folder)
	for _, entry := range entries {
		path := filepath.Join(c.Folder, entry.Name())
		if content, unreadable := os.ReadFile(path); unreadable == nil && bytes.HasPrefix(content, []byte(mark)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
