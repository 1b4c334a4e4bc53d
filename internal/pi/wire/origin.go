package wire

import (
	"encoding/base64"
	"encoding/json"
	"strings"
)

// origin is what no payload tells of a request. The model's extension puts it at the start of the path.
type origin struct {
	Pid               int
	Provider          string
	Thinking, Session string
	Branch            []string
	// PromptAt is the place of the user's own newest message among those with that role. -1 is the last.
	PromptAt int
}

// originOf also returns the rest of the path. A Pi without the extension has no origin.
func originOf(path string) (from origin, rest string) {
	from.PromptAt = -1
	tail, found := strings.CutPrefix(path, "/from/")
	if !found {
		return from, path
	}
	encoded, rest, _ := strings.Cut(tail, "/")
	decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // What is not the extension's leaves the origin empty.
	_ = json.Unmarshal(decoded, &from)
	return from, "/" + rest
}
