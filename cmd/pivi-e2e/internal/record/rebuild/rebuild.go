// Package rebuild works out the files with which a session's calls of read, edit and write do again what they did.
//
// It first drafts each file from what the calls showed of it. Then it plays the calls on those drafts, as Pi would,
// and trusts only the calls that come out as they did.
package rebuild

import (
	"path"
	"slices"
	"strings"
)

// maxWork bounds the lines that all calls together go over, since a short result can stand for a long file.
const maxWork = 5_000_000

// Edit is one replacement.
type Edit struct{ OldText, NewText string }

// Call is one that succeeded.
type Call struct {
	Tool string
	// Path is one that Place has given.
	Path string
	// Each is 0 if it was not given. A limit that lets no line through is negative.
	Offset, Limit int
	Edits         []Edit
	Content       string
	// Result is the text that the call returned, and Diff what Pi stored of an edit.
	Result, Diff string

	// Repeats is set by Files if the call can really run.
	Repeats bool
}

// File is one that must be written before a reply's calls run.
type File struct {
	Path, Content string
	// Changed means that an earlier call has met another text there. Partial means that some lines were never shown.
	Changed, Partial bool
}

// Turn is the calls of one reply, which Pi runs side by side.
type Turn struct {
	Calls []*Call
	// Before is set by Files. So is After, which has the content of each file that the calls change.
	Before []File
	After  map[string]string
}

// Files fills in the turns.
func Files(turns []*Turn) {
	places := places{}
	files := map[string]*file{}
	needed := map[*Call]*version{}
	work := 0
	for _, turn := range turns {
		for _, call := range turn.Calls {
			if call.Repeats = work < maxWork && places.admit(call.Path); !call.Repeats {
				continue
			}
			if files[call.Path] == nil {
				files[call.Path] = &file{}
			}
			switch known := files[call.Path]; call.Tool {
			case "write":
				known.write(call.Content)
			case "edit":
				needed[call] = known.edit(call)
			default:
				var shown window
				if shown, call.Repeats = windowOf(call); call.Repeats {
					needed[call] = known.read(shown)
				}
			}
			work += len(files[call.Path].lines) * (1 + len(call.Edits))
		}
	}
	disk := map[string]string{}
	for _, turn := range turns {
		turn.lay(disk, needed)
		turn.play(disk)
	}
}

// lay writes, of each file, the first version that the turn needs.
func (t *Turn) lay(disk map[string]string, needed map[*Call]*version) {
	laid := map[string]bool{}
	for _, call := range t.Calls {
		if version := needed[call]; version != nil && !laid[call.Path] {
			_, changed := disk[call.Path]
			disk[call.Path] = join(version.lines, "")
			// The last line is mostly the empty one after the final line feed.
			partial := version.open || slices.ContainsFunc(version.lines[:len(version.lines)-1], func(l *line) bool { return !l.known })
			t.Before = append(t.Before, File{Path: call.Path, Content: disk[call.Path], Changed: changed, Partial: partial})
			laid[call.Path] = true
		}
	}
}

func (t *Turn) play(disk map[string]string) {
	t.After = map[string]string{}
	for _, call := range t.Calls {
		if !call.Repeats || call.Tool == "read" {
			continue
		}
		content := call.Content
		if call.Tool == "edit" {
			content, call.Repeats = applied(disk[call.Path], call.Edits)
		}
		if call.Repeats {
			disk[call.Path], t.After[call.Path] = content, content
		}
	}
	for _, call := range t.Calls {
		if call.Repeats && call.Tool == "read" {
			// Pi keeps the changes to a file in order, but a read races with them.
			_, races := t.After[call.Path]
			content, exists := disk[call.Path]
			shown, _ := windowOf(call)
			call.Repeats = exists && !races && shown.isIn(content)
		}
	}
}

// Place returns the one spelling of a path in the project or under "~/". It is not ok for any other path,
// nor for one where a file would change how Pi or git behaves in the sandbox.
func Place(written string) (place string, ok bool) {
	rest, inHome := strings.CutPrefix(written, "~/")
	rest = path.Clean(rest)
	names := strings.Split(rest, "/")
	const longestName, longestPath = 200, 800
	unfit := func(name string) bool {
		return len(name) > longestName || slices.Contains([]string{"", ".", "..", ".pi", ".agents", ".git"}, strings.ToLower(name))
	}
	odd := strings.ContainsFunc(rest, func(r rune) bool { return r < ' ' || r == '\\' || r == ':' }) || strings.ContainsAny(rest[:1], "~@")
	if odd || len(rest) > longestPath || slices.ContainsFunc(names, unfit) || (inHome && rest[0] == '.') {
		return "", false
	}
	if inHome {
		return "~/" + rest, true
	}
	return rest, true
}

// places has the spelling of each file and folder so far, by its name in lower case. A folder's ends in a slash.
type places map[string]string

// admit refuses a file where a folder was, or the reverse, and a name that macOS would take for an earlier one.
func (p places) admit(place string) bool {
	wanted := []string{place}
	for folder := path.Dir(place); folder != "."; folder = path.Dir(folder) {
		wanted = append(wanted, folder+"/")
	}
	key := func(name string) string { return strings.ToLower(loosely(strings.TrimSuffix(name, "/"))) }
	if slices.ContainsFunc(wanted, func(name string) bool { return p[key(name)] != "" && p[key(name)] != name }) {
		return false
	}
	for _, name := range wanted {
		p[key(name)] = name
	}
	return true
}
