package rebuild

import (
	"slices"
	"strings"
)

// line is shared by a file's versions, so that what a late read shows of it is known of the first version too.
type line struct {
	text  string
	known bool
}

// version is a file as the feature must write it.
type version struct {
	lines []*line
	// open means that nothing has shown where the file ends.
	open bool
}

// file is what is known of one path: the newest version, and its lines after the edits since.
type file struct {
	base  *version
	lines []*line
}

func join(lines []*line, unknown string) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		if texts[i] = line.text; !line.known {
			texts[i] = unknown
		}
	}
	return strings.Join(texts, "\n")
}

func knownLines(texts []string) (lines []*line) {
	for _, text := range texts {
		lines = append(lines, &line{text, true})
	}
	return lines
}

func (f *file) restart() *version {
	*f = file{base: &version{open: true}}
	return f.base
}

// take adds what a call showed to what is known, unless the two disagree. total is 0 if the call did not show it.
func (f *file) take(shown map[int]string, total int) bool {
	length := max(total, len(f.lines))
	for at, text := range shown {
		length = max(length, at+1)
		if at < len(f.lines) && f.lines[at].known && f.lines[at].text != text {
			return false
		}
	}
	if (total > 0 && length > total) || (length > len(f.lines) && !f.base.open) {
		return false
	}
	for len(f.lines) < length {
		unknown := &line{}
		f.lines = append(f.lines, unknown)
		f.base.lines = append(f.base.lines, unknown)
	}
	for at, text := range shown {
		*f.lines[at] = line{text, true}
	}
	f.base.open = f.base.open && total == 0
	return true
}

// read returns the version that the call needs, or nil if the file as it is will do. So does edit.
func (f *file) read(w window) (needed *version) {
	shown := map[int]string{}
	for i, text := range w.lines {
		shown[w.first+i] = text
	}
	if f.base == nil || !f.take(shown, w.total) {
		needed = f.restart()
		f.take(shown, w.total)
	}
	return needed
}

func (f *file) edit(call *Call) (needed *version) {
	shown := linesBefore(call.Diff)
	if f.base != nil && (f.apply(call.Edits) || (f.take(shown, 0) && f.apply(call.Edits))) {
		return nil
	}
	needed = f.restart()
	if f.take(shown, 0) && f.apply(call.Edits) {
		return needed
	}
	var olds []string
	for _, edit := range call.Edits {
		olds = append(olds, lineFeeds.Replace(edit.OldText))
	}
	f.write(strings.Join(olds, "\n") + "\n")
	needed = f.base
	needed.open = true
	f.apply(call.Edits)
	return needed
}

func (f *file) write(content string) {
	lines := knownLines(strings.Split(content, "\n"))
	*f = file{base: &version{lines: lines}, lines: slices.Clone(lines)}
}

// apply makes the edits one by one, so that the lines between two of them stay the ones that they were.
func (f *file) apply(edits []Edit) bool {
	// No old text can match this, or reach across it.
	const unknown = "\x00"
	content := join(f.lines, unknown)
	if _, ok := applied(content, edits); !ok {
		return false
	}
	for _, edit := range edits {
		after, ok := applied(content, []Edit{edit})
		if !ok {
			continue
		}
		old, now := strings.Split(content, "\n"), strings.Split(after, "\n")
		head, tail := 0, 0
		for head < min(len(old), len(now)) && old[head] == now[head] {
			head++
		}
		for head+tail < min(len(old), len(now)) && old[len(old)-1-tail] == now[len(now)-1-tail] {
			tail++
		}
		f.lines = slices.Concat(f.lines[:head], knownLines(now[head:len(now)-tail]), f.lines[len(old)-tail:])
		content = after
	}
	return true
}
