package feature

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pivi/internal/files/paths"
)

// projectFolder is the name of the folder that holds all of a project's features.
const projectFolder = "features"

// Suite is the scenarios that some paths name, and the goals of the projects that they belong to.
type Suite struct {
	Scenarios []*Scenario
	Goals     []Goal
	// Warnings are about broken files outside the paths, which the matrix has to do without.
	Warnings []error

	// files are those that the paths name.
	files []*File
}

type loader struct {
	files  []*File
	parsed map[string]parsed
	named  map[*Scenario]bool
}

type parsed struct {
	file *File
	err  error
}

var pathWithLine = regexp.MustCompile(`^(.+):(\d{1,9})$`)

// HasLine reports whether an argument is PATH:LINE.
func HasLine(argument string) bool { return pathWithLine.MatchString(argument) }

// Load reads each PATH[:LINE], by default the features folder. A scenario that several paths name counts once.
func Load(paths []string) (*Suite, error) {
	if len(paths) == 0 {
		paths = []string{projectFolder}
	}
	l := loader{parsed: map[string]parsed{}, named: map[*Scenario]bool{}}
	var folders []string
	for _, argument := range paths {
		path, err := l.name(argument)
		if err != nil {
			return nil, err
		}
		if folder := goalsFolder(path); folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	suite := &Suite{files: slices.Clone(l.files)}
	for _, folder := range folders {
		files, err := l.read(folder)
		if err != nil {
			suite.Warnings = append(suite.Warnings, err)
		} else if err := checkGaps(folder, files, isProjectFolder(folder)); err != nil {
			return nil, err
		}
	}
	for _, file := range l.files {
		for _, scenario := range file.Scenarios {
			if l.named[scenario] {
				suite.Scenarios = append(suite.Scenarios, scenario)
			}
		}
	}
	// The file that defines a goal may lie above the folder of a feature that has its tag.
	slices.SortStableFunc(l.files, func(a, b *File) int { return depth(a.Path) - depth(b.Path) })
	suite.Goals = goalsOf(l.files)
	return suite, nil
}

func depth(path string) int { return strings.Count(path, string(filepath.Separator)) }

// name marks the scenarios that an argument names, and returns its path.
func (l *loader) name(argument string) (string, error) {
	path := argument
	line := -1
	if match := pathWithLine.FindStringSubmatch(argument); match != nil {
		path = match[1]
		line, _ = strconv.Atoi(match[2]) // the pattern admits only what fits
	}
	path = filepath.Clean(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path == projectFolder:
		return "", fmt.Errorf("%s does not exist; `pivi-e2e init` writes a first feature, or name a .feature file or a folder", path)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s does not exist; name a .feature file, or a folder that holds some", path)
	case err != nil:
		return "", err
	case info.IsDir() && line >= 0:
		return "", fmt.Errorf("%s is a folder, so it has no line %d; name a .feature file", path, line)
	}
	files, err := l.read(path)
	if err != nil {
		return "", err
	}
	found := false
	for _, file := range files {
		for _, scenario := range file.Scenarios {
			if line < 0 || slices.Contains(scenario.lines, line) {
				l.named[scenario] = true
				found = true
			}
		}
	}
	if line >= 0 && !found {
		return "", fmt.Errorf("no scenario is at %s; give the line of a scenario, a step or an example row", argument)
	}
	return path, nil
}

// read parses a file, or every feature file under a folder. It goes on past broken ones.
func (l *loader) read(root string) ([]*File, error) {
	paths := []string{root}
	problems := []error{nil}
	if isFolder(root) {
		paths, problems[0] = featuresIn(root, map[string]bool{})
	}
	var files []*File
	for _, path := range paths {
		if file, err := l.parseOnce(path); err != nil {
			problems = append(problems, err)
		} else {
			files = append(files, file)
		}
	}
	return files, errors.Join(problems...)
}

func (l *loader) parseOnce(path string) (*File, error) {
	identity, err := paths.Real(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	result, known := l.parsed[identity]
	if !known {
		result.file, result.err = parse(path)
		l.parsed[identity] = result
		if result.err == nil {
			l.files = append(l.files, result.file)
		}
	}
	return result.file, result.err
}

// goalsFolder is the folder whose goals make the matrix: the nearest features folder at or above path,
// or else path itself. A lone file has none.
func goalsFolder(path string) string {
	for folder := path; ; folder = filepath.Join(folder, "..") {
		if isProjectFolder(folder) {
			return folder
		}
		if absolute, err := filepath.Abs(folder); err != nil || absolute == filepath.Dir(absolute) {
			break
		}
	}
	if isFolder(path) {
		return path
	}
	return ""
}

func isProjectFolder(path string) bool {
	absolute, err := filepath.Abs(path)
	return err == nil && filepath.Base(absolute) == projectFolder && isFolder(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
