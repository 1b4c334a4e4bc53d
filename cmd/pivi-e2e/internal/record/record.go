// Package record turns a stored session of Pi's into a feature that plays it again. It runs nothing.
package record

import (
	"errors"
	"fmt"
	"slices"

	"pivi/internal/feature"
	"pivi/internal/pi/sessionfile"
)

// Options are the user's choices.
type Options struct {
	// Home is that of whoever records.
	Home       string
	Extensions []Extension
	// Run are tools whose calls are to run, and Answer those whose calls are not, whatever the default is.
	Run, Answer []string
	// Last keeps so many of the newest prompts. 0 keeps all.
	Last int

	// runs has the tools whose every call is to run.
	runs map[string]bool
}

// Note is something that the feature does not reproduce.
type Note struct {
	Text string
	// Lines are its places in the feature.
	Lines []int
}

// Recording is a feature, and what there is to say about it.
type Recording struct {
	Feature string
	Notes   []Note
	// Ran counts the calls that really run, and Answered those that get their recorded results.
	Ran, Answered int
	// Commands counts the calls of bash among them.
	Commands int
	// Tools are those of the calls that run.
	Tools []string

	Prompts, Replies, Secrets int
}

var errTooLong = fmt.Errorf("its feature would be over the limit of %d MiB; --last N keeps only the newest N prompts", feature.MaxFileBytes>>20)

// Record writes the feature. An error is about the session.
func Record(session *sessionfile.Session, options Options) (*Recording, error) {
	talk := converse(session, options.Last)
	if !slices.ContainsFunc(talk.events, func(e *event) bool { return e.kind == prompted }) {
		return nil, errors.New("it has no prompt, so there is nothing to record")
	}
	// Reads of one file and results that are cut short make a feature smaller than its session, but not by this much.
	if talk.size() > 4*feature.MaxFileBytes {
		return nil, errTooLong
	}
	secrets := talk.clean(session.Cwd, options.Home)
	standIns, err := talk.decide(&options)
	if err != nil {
		return nil, err
	}
	recording := write(talk, standIns, options)
	if recording.Secrets = secrets; len(recording.Feature) > feature.MaxFileBytes {
		return nil, errTooLong
	}
	return recording, nil
}
