package record

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/record/redact"
	"pivi/internal/feature"
)

// shortText is the most that a check holds whole.
const shortText = 2000

// fleeting is what a tool that runs again would say otherwise: a time, an id, a path, or what was taken out.
var fleeting = regexp.MustCompile(`\d{4,}|\d:\d\d|\d(?:\.\d+)? ?m?s\b|\b[0-9a-f]{7,}\b|\S*/\S*|(?:^|\s)[.~](?:$|\s)|` + redact.Mark + `\d+`)

// checkResults leaves out a check that is there already, since the earlier result would pass it.
func (w *writer) checkResults() {
	for _, reply := range w.unchecked {
		for _, call := range reply.calls {
			phrase, doc := call.check()
			if phrase == "" || w.checked[call.tool+phrase+doc] {
				continue
			}
			w.checked[call.tool+phrase+doc] = true
			if phrase = "the tool " + w.quote(call.tool) + " " + phrase; doc == "" {
				w.step("Then", "%s", phrase)
			} else {
				w.stepWithDoc("Then", phrase, doc)
			}
		}
	}
}

// check is the rest of a step about the call's tool, or empty if its result has nothing to hold it to.
func (c *call) check() (phrase, doc string) {
	text := c.result
	switch {
	case c.failed && strings.HasPrefix(text, validationFailed):
		text = validationFailed
	case c.file != nil && c.runs && c.tool != "read":
		// Their wording differs between versions of Pi, and the file is checked.
		return "", ""
	case c.file != nil && c.runs:
		text = c.file.Shown()
	case c.runs || c.blocked:
		if !c.failed && text != "" && len(text) <= shortText && !fleeting.MatchString(text) && feature.Writable(text) == text {
			return "returned exactly:", text
		}
		if steady := fleeting.ReplaceAllString(text, "\n"); excerpt(steady) != "" || !c.failed {
			text = steady
		}
	default:
		text = feature.Writable(text)
	}
	switch part := excerpt(text); {
	case part == "":
		return "", ""
	case c.failed:
		return "failed with " + feature.Quote(part), ""
	default:
		return "returned " + feature.Quote(part), ""
	}
}

// checkFiles holds each file that the replies changed to its content, or if that is long to the newest text in it.
func (w *writer) checkFiles() {
	contents, newest := map[string]string{}, map[string]string{}
	for _, reply := range w.unchecked {
		maps.Copy(contents, reply.turn.After)
		for _, call := range reply.turn.Calls {
			if call.Repeats && call.Tool != "read" {
				newest[call.Path] = call.Added()
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		content := contents[path]
		text := strings.TrimSuffix(content, "\n")
		if len(text) <= shortText && feature.Writable(text) == text && !strings.Contains(text, "\n\n\n\n") && !strings.HasSuffix(text, "\n") {
			w.stepWithDoc("Then", "the file "+feature.Quote(path)+" is:", text)
		} else if part := excerpt(newest[path]); part != "" && strings.Contains(content, part) {
			w.step("Then", "the file %s contains %s", feature.Quote(path), feature.Quote(part))
		}
	}
}
