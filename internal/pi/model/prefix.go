package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// excerptRunes is how much of two texts is shown around their first difference.
const excerptRunes = 60

// CheckPrefixes reports the first request that a provider could not serve from its cache of the one before.
// A request is compared with its session's last, unless a compaction or a move lies between them.
func CheckPrefixes(requests []Request) error {
	compared := false
	latest := map[string]int{}
	for at, request := range requests {
		if len(request.Branch) == 0 {
			continue
		}
		before, found := latest[request.Session]
		latest[request.Session] = at
		// Each model has a cache of its own, and Pi names the model in the system prompt.
		if !found || !request.follows(requests[before]) || request.Model != requests[before].Model {
			continue
		}
		compared = true
		if difference := request.differenceFrom(requests[before]); difference != "" {
			return fmt.Errorf("request %d does not begin with request %d: %s", at+1, before+1, difference)
		}
	}
	if !compared {
		return errors.New("no request follows another on one branch of a session, so nothing was compared")
	}
	return nil
}

func (r Request) follows(before Request) bool {
	return slices.Contains(r.Branch, before.Branch[len(before.Branch)-1])
}

func (r Request) differenceFrom(before Request) string {
	if !slices.Equal(r.Tools, before.Tools) {
		return fmt.Sprintf("the tools were %q, and are now %q", before.Tools, r.Tools)
	}
	for at, digest := range r.ToolDigests {
		if digest != before.ToolDigests[at] {
			return fmt.Sprintf("the tool %q has another description or schema", r.Tools[at])
		}
	}
	if r.System != before.System {
		return "the system prompt " + change(before.System, r.System)
	}
	for at, was := range before.Messages {
		if at == len(r.Messages) {
			return fmt.Sprintf("message %d (%s) is gone: %.*q", at+1, was.Role, excerptRunes, was.Text)
		}
		switch now := r.Messages[at]; {
		case now.Text != was.Text:
			return fmt.Sprintf("message %d (%s) %s", at+1, was.Role, change(was.Text, now.Text))
		case now != was:
			return fmt.Sprintf("message %d (%s) has the same text, but another role, image, id or division", at+1, was.Role)
		}
	}
	return ""
}

// change shows two texts from just before their first difference.
func change(was, now string) string {
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	start := max(strings.LastIndexByte(was[:same], '\n')+1, same-excerptRunes/2)
	return fmt.Sprintf("had %.*q, and now has %.*q", excerptRunes, was[start:], excerptRunes, now[start:])
}
