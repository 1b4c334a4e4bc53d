package screen

import (
	"regexp"
	"slices"
	"strings"
)

// windowEdges stand between windows side by side, and at the sides of a floating window's border.
var windowEdges = []string{"│", "┃", "║"}

// softBreak stands for the end of a row that runs on into the next. No cell holds it.
const softBreak = "\x00"

// markedBreak allows for the signs of a 'showbreak'.
const markedBreak = softBreak + `[^\pL\pN\x00]{0,4}`

// Reads reports whether a reader would find text in one row, or wrapped over several rows of one window.
func (f Frame) Reads(text string) bool {
	if slices.ContainsFunc(f.Rows, func(row []Cell) bool { return strings.Contains(textOf(row), text) }) {
		return true
	}
	var pattern []string
	for _, letter := range strings.TrimSpace(text) {
		if letter == ' ' {
			pattern = append(pattern, "(?: |"+markedBreak+")")
		} else {
			pattern = append(pattern, regexp.QuoteMeta(string(letter)))
		}
	}
	wrapped := regexp.MustCompile(strings.Join(pattern, "(?:"+markedBreak+")?"))
	for _, passage := range f.passages() {
		for _, found := range wrapped.FindAllString(passage, -1) {
			if strings.Contains(found, softBreak) {
				return true
			}
		}
	}
	return false
}

// passages returns the text between each pair of window edges, with its rows joined.
func (f Frame) passages() (passages []string) {
	type strip struct {
		cells   []Cell
		passage int
	}
	var above map[[2]int]strip
	for _, row := range f.Rows {
		here := map[[2]int]strip{}
		for start := 0; start < len(row); {
			end := start
			for end < len(row) && !slices.Contains(windowEdges, row[end].Text) {
				end++
			}
			span := [2]int{start, end}
			cells := row[start:end]
			own := strip{cells, len(passages)}
			if previous, found := above[span]; found && runsOn(previous.cells, cells) {
				own.passage = previous.passage
				passages[own.passage] += softBreak + strings.TrimSpace(textOf(cells))
			} else {
				passages = append(passages, strings.TrimSpace(textOf(cells)))
			}
			here[span] = own
			start = end + 1
		}
		above = here
	}
	return passages
}

// runsOn reports whether the first word of a row would not have fitted on the row above.
func runsOn(above, row []Cell) bool {
	isBlank := func(cell Cell) bool { return cell.Text == " " }
	room := 0
	for room < len(above) && isBlank(above[len(above)-1-room]) {
		room++
	}
	for len(row) > 0 && isBlank(row[0]) {
		row = row[1:]
	}
	word := slices.IndexFunc(row, isBlank)
	if word < 0 {
		word = len(row)
	}
	// Under 'linebreak' a word also takes its space with it.
	return word > 0 && room < len(above) && word+1 >= room
}
