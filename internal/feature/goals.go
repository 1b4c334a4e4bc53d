package feature

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Goal is a feature tagged @goal-N. Scenarios counts those with that tag in any file, chosen or not.
type Goal struct {
	Number          int
	Title, Boundary string
	Scenarios       int
}

var (
	goalTag = regexp.MustCompile(`(?i)^@goal-0*([1-9]\d{0,8})$`)
	// A boundary runs to the end of its paragraph.
	boundaryParagraph = regexp.MustCompile(`(?ims)^[ \t]*Boundary:(.*?)(?:\n[ \t]*\n|\z)`)
)

func goalNumber(tag string) (int, bool) {
	match := goalTag.FindStringSubmatch(tag)
	if match == nil {
		return 0, false
	}
	number, err := strconv.Atoi(match[1])
	return number, err == nil
}

func boundary(description string) string {
	var words []string
	for _, match := range boundaryParagraph.FindAllStringSubmatch(description, -1) {
		words = append(words, strings.Fields(match[1])...)
	}
	return strings.Join(words, " ")
}

// goalsOf lists goals by number. Where several features carry one goal's tag, the first names it.
func goalsOf(files []*File) []Goal {
	named := map[int]*File{}
	counts := map[int]int{}
	for _, file := range files {
		for _, number := range file.goals {
			if named[number] == nil {
				named[number] = file
			}
		}
		for _, scenario := range file.Scenarios {
			for _, number := range scenario.Goals {
				counts[number]++
			}
		}
	}
	var goals []Goal
	for _, number := range slices.Sorted(maps.Keys(named)) {
		goals = append(goals, Goal{number, named[number].title, named[number].boundary, counts[number]})
	}
	return goals
}

// checkGaps wants the goals of a folder to be consecutive, and those of a whole project to start at 1.
func checkGaps(folder string, files []*File, wholeProject bool) error {
	previous := 0
	for i, goal := range goalsOf(files) {
		if goal.Number != previous+1 && (i > 0 || wholeProject) {
			return fmt.Errorf("%s has a gap in its goal numbers: there is a @goal-%d but no @goal-%d; "+
				"add a feature with that tag (it needs no scenarios yet), or renumber", folder, goal.Number, previous+1)
		}
		previous = goal.Number
	}
	return nil
}
