package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// witnessFile is in the root. Each Pi appends its own lines: node/witness.ts says what they hold.
const witnessFile = "witness.log"

var ownFrame = regexp.MustCompile(`/harness/\w+/runner\.ts:`)

// sighting is a line of witnessFile.
type sighting struct {
	// Kind is "session", "call", "result", "error", "stack", "unheard", "crash" or "exit".
	Kind                         string
	Pid, Code                    int
	At                           int64
	ID, Name, Event, Text, Stack string

	Untrusted, Failed, Aborted, Nested, Mistake bool
}

// time is the end of the millisecond, so that it never comes before what caused it.
func (s sighting) time() time.Time { return time.UnixMilli(s.At + 1) }

// witness reads witnessFile as it grows.
type witness struct {
	file    *os.File
	offset  int64
	seen    []sighting
	trouble error
}

// sightings returns those of a kind, oldest first.
func (w *witness) sightings(kind string) []sighting {
	w.catchUp()
	return slices.DeleteFunc(slices.Clone(w.seen), func(s sighting) bool { return s.Kind != kind })
}

func (w *witness) catchUp() {
	if w.file == nil {
		return
	}
	added, err := io.ReadAll(io.NewSectionReader(w.file, w.offset, math.MaxInt64-w.offset))
	whole := added[:bytes.LastIndexByte(added, '\n')+1]
	w.offset += int64(len(whole))
	for line := range bytes.Lines(whole) {
		var next sighting
		if broken := json.Unmarshal(line, &next); broken != nil {
			err = errors.Join(err, broken)
			continue
		}
		w.seen = append(w.seen, next)
	}
	if err != nil && w.trouble == nil {
		w.trouble = fmt.Errorf("what a Pi noted of itself cannot be read: %w", err)
	}
}

// close keeps what has been seen.
func (w *witness) close() {
	w.catchUp()
	_ = w.file.Close() // It was only read.
	w.file = nil
}

// of returns the sightings of a kind in one Pi.
func (w *witness) of(pid int, kind string) []sighting {
	return slices.DeleteFunc(w.sightings(kind), func(s sighting) bool { return s.Pid != pid })
}

// causeOf returns the newest error with this message that its Pi threw by then, or none.
func (w *witness) causeOf(failure sighting) sighting {
	for _, thrown := range slices.Backward(w.of(failure.Pid, "stack")) {
		if thrown.At <= failure.At && strings.Contains(failure.Text, thrown.Text) {
			return thrown
		}
	}
	return sighting{}
}

// frames puts each on a line of its own, and leaves out the harness's.
func (s sighting) frames() string {
	var frames strings.Builder
	for line := range strings.SplitSeq(s.Stack, "\n") {
		if strings.HasPrefix(line, "    at ") && !ownFrame.MatchString(line) {
			frames.WriteString("\n" + line)
		}
	}
	return frames.String()
}
