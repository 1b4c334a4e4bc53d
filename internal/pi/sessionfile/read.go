package sessionfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pivi/internal/files/bounded"
)

const (
	maxFileMiB    = 128
	newestVersion = 3
)

// Session is the part of a session file that Pi would go on from.
type Session struct {
	Cwd, Name string
	// Branch leads from a root to the file's last entry.
	Branch []Entry
	// OffBranch counts the messages on other branches.
	OffBranch int
	// Damaged are the numbers of lines that are no JSON, which Pi skips, or whose parent is missing.
	Damaged []int
}

// Entry has the fields of every type of entry, and of the header.
type Entry struct {
	Line                int `json:"-"`
	Type, ID, ParentID  string
	Version             int
	Cwd, Name           string
	ThinkingLevel       string
	CustomType, Summary string
	TargetID            string
	Content             Content
	Message             Message
}

// Message has the fields of every role.
type Message struct {
	Role    string
	Content Content
	// Timestamp is in milliseconds. That of a queued prompt is when it was queued.
	Timestamp float64

	Provider, Model, StopReason, ErrorMessage string

	ToolCallID string
	IsError    bool
	Details    json.RawMessage

	Command, CustomType string
}

// Block is a text, some thinking, an image or a tool call.
type Block struct {
	Type, Text, Thinking string
	ID, Name             string
	Arguments            json.RawMessage
}

// Content is stored as a list, or as the string of its one text.
type Content []Block

// UnmarshalJSON takes either form.
func (c *Content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// Of returns the blocks of one type.
func (c Content) Of(kind string) Content {
	return slices.DeleteFunc(slices.Clone(c), func(block Block) bool { return block.Type != kind })
}

// Text joins the texts.
func (c Content) Text(between string) string {
	var texts []string
	for _, block := range c.Of("text") {
		texts = append(texts, block.Text)
	}
	return strings.Join(texts, between)
}

// Read reads a session of any version so far. Its errors quote nothing from the file, which may hold secrets.
func Read(path string) (*Session, error) {
	content, err := bounded.ReadFile(path, maxFileMiB)
	if err != nil {
		return nil, err
	}
	session, err := parse(bytes.TrimPrefix(content, []byte("\uFEFF")))
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return session, nil
}

func parse(content []byte) (*Session, error) {
	var session Session
	var entries []Entry
	number, last := 0, 0
	for line := range bytes.Lines(content) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		last = number
		entry := Entry{Line: number}
		err := json.Unmarshal(line, &entry)
		_, broken := errors.AsType[*json.SyntaxError](err)
		switch {
		case len(entries) == 0 && broken && bytes.HasPrefix(line, []byte(`{"type":"session"`)):
			return nil, fmt.Errorf("is cut off or damaged in its header, on line %d", number)
		case len(entries) == 0 && (err != nil || entry.Type != "session"):
			return nil, errors.New(`is no session of Pi's: its first line must be a JSON header of the type "session", in UTF-8`)
		case broken:
			session.Damaged = append(session.Damaged, number)
			continue
		case err != nil && entry.Type == "message":
			return nil, fmt.Errorf("has a message on line %d that is not as Pi writes one", number)
		case entry.Type == "session_info":
			session.Name = entry.Name
		}
		entries = append(entries, entry)
	}
	switch {
	case len(entries) == 0:
		return nil, errors.New("is empty, and so no session of Pi's")
	case slices.Contains(session.Damaged, last):
		return nil, fmt.Errorf("is cut off or damaged in line %d, its last: copy it again, or delete that line to use what comes before", last)
	case entries[0].Version > newestVersion:
		return nil, fmt.Errorf("has version %d of the session format, and the newest that is known here is %d", entries[0].Version, newestVersion)
	}
	session.Cwd = entries[0].Cwd
	// The first version has no tree.
	if session.Branch = entries[1:]; entries[0].Version < 2 {
		return &session, nil
	}
	return &session, session.keepCurrentBranch()
}

func (s *Session) keepCurrentBranch() error {
	all := s.Branch
	places := map[string]int{}
	for i, entry := range all {
		places[entry.ID] = i
	}
	s.Branch = nil
	for at, found := len(all)-1, len(all) > 0; found; {
		entry := all[at]
		if s.Branch = append(s.Branch, entry); len(s.Branch) > len(all) {
			return fmt.Errorf("is damaged: the entry on line %d is its own ancestor", entry.Line)
		}
		if entry.ParentID == "" {
			break
		}
		if at, found = places[entry.ParentID]; !found {
			s.Damaged = append(s.Damaged, entry.Line)
		}
	}
	slices.Reverse(s.Branch)
	s.OffBranch = countMessages(all) - countMessages(s.Branch)
	return nil
}

func countMessages(entries []Entry) (count int) {
	for _, entry := range entries {
		if entry.Type == "message" && entry.Message.Role != "system" {
			count++
		}
	}
	return count
}
