package check

import (
	"fmt"
	"slices"

	"pivi/internal/feature"
)

// slowReply lets a second pass, in which a clock moves on and a timer that has outlived its session fires.
const slowReply = "the model takes 1100 ms to begin each reply"

func prompt(text string) []string {
	return []string{"Pi is prompted with " + feature.Quote(text), idle}
}

var (
	start  = []string{"Pi starts", idle}
	first  = prompt("When does the tide turn?")
	second = prompt("And tomorrow?")
)

// The settings guard watches only the global file.
const (
	projectSettings   = ".pi/settings.json"
	noProjectSettings = `the file "` + projectSettings + `" does not exist`
)

// ending quits Pi. calls is how many requests the steps have asked for, or -1 where the extension may make its own.
func ending(at place, calls int) []string {
	steps := []string{"Pi quits"}
	if at == inRPC {
		steps = append(steps, "Pi's output is only records")
	}
	if calls >= 0 {
		steps = append(steps, fmt.Sprintf("the model was called at most %d times", calls))
	}
	return append(steps, noProjectSettings)
}

func loadDrafts() (drafts []draft) {
	for _, at := range []place{inRPC, inTerminal, inNarrow} {
		drafts = append(drafts, draft{file: "load", title: "It loads and quits", place: at, steps: slices.Concat(start, ending(at, 0))})
	}
	return drafts
}

// builtInCalls are one reply, since an extension may end the run at any of them.
var builtInCalls = []string{
	"the model thinks \"A look first.\"",
	"the model calls \"read\" when sent \"tide\" with:\n" + `{"path": "example"}`,
	"the model also calls \"edit\" with:\n" + `{"path": "example", "edits": [{"oldText": "six", "newText": "seven"}]}`,
	"the model also calls \"write\" with:\n" + `{"path": "notes.txt", "content": "High water.\n"}`,
	"the model also calls \"bash\" with:\n" + `{"command": "echo done"}`,
}

// lifeDrafts take the extension through what any user does.
func lifeDrafts() (drafts []draft) {
	for _, at := range []place{inRPC, inTerminal, inNarrow} {
		drafts = append(drafts, draft{
			file: "prompt", title: "A prompt, with Pi's own tools", place: at, given: builtInCalls,
			steps: slices.Concat(first, second, ending(at, 3)),
		})
	}
	drafts = append(drafts, draft{
		file: "cache", title: "Three prompts in a row", place: inRPC, given: []string{"the model takes 600 ms to begin each reply"},
		steps: slices.Concat(first, second, prompt("And the day after?"), []string{"every request begins with the one before"}),
	})
	for _, at := range []place{inRPC, inTerminal} {
		drafts = append(drafts, draft{
			file: "abort", title: "An abort", place: at,
			given: []string{`the model holds its next reply after "At"`, `the model replies "At six." when sent "tide"`},
			steps: slices.Concat(first[:1], []string{"the model is holding", narrow, "Pi is aborted", idle}, second, ending(at, 2)),
		})
		for _, each := range [][3]string{
			{"reload", "A reload", "Pi reloads"}, {"new-session", "A new session", "Pi starts a new session"}, {"restart", "A restart", "Pi is restarted"},
		} {
			drafts = append(drafts, draft{
				file: each[0], title: each[1], place: at,
				steps: slices.Concat(first, []string{each[2], idle, slowReply}, second, []string{narrow, idle}, ending(at, 2)),
			})
		}
	}
	return drafts
}

// occasion is something that only some extensions react to.
type occasion struct {
	file, title  string
	events       []string
	given, steps []string
}

var occasions = []occasion{
	{"shell", "A shell command of the user's", []string{"user_bash"}, nil, []string{`Pi runs the user's command "echo done"`}},
	{"model", "Another model", []string{"model_select"}, nil, []string{`Pi switches to the model "two"`}},
	{"thinking", "Another thinking level", []string{"thinking_level_select"}, nil, []string{`Pi switches to the thinking level "high"`}},
	{"fork", "A fork", []string{"session_before_fork"}, nil, []string{`Pi forks the session at "And tomorrow?"`}},
	{"tree", "A move in the tree", []string{"session_before_tree", "session_tree"}, nil, []string{`Pi moves in the session's tree to "And tomorrow?"`}},
	{
		"compaction", "A compaction", []string{"session_before_compact", "session_compact"},
		[]string{"Pi has the settings:\n" + `{"compaction": {"keepRecentTokens": 1}}`}, []string{"Pi compacts the session"},
	},
	{
		"wire", "Requests over HTTP", []string{"before_provider_request", "before_provider_headers", "after_provider_response", "provider_stream_event"},
		[]string{"the model is served in Anthropic's format"}, []string{"every request begins with the one before"},
	},
}

// everydayEvents are those that a check's scenarios cause.
var everydayEvents = []string{
	"resources_discover", "session_start", "session_before_switch", "session_shutdown", "input", "before_agent_start",
	"context", "context_with_system", "agent_start", "agent_end", "agent_before_settle", "agent_settled", "turn_start", "turn_end",
	"message_start", "message_update", "message_end", "tool_call", "tool_result",
	"tool_execution_start", "tool_execution_update", "tool_execution_end",
}

// occasionDrafts cause the other events that have a handler, and return those that nothing causes.
func occasionDrafts(events []string) (drafts []draft, uncaused []string) {
	caused := slices.Clone(everydayEvents)
	for _, each := range occasions {
		if !slices.ContainsFunc(each.events, func(event string) bool { return slices.Contains(events, event) }) {
			continue
		}
		caused = append(caused, each.events...)
		for _, at := range []place{inRPC, inTerminal} {
			// RPC mode answers a handler's refusal with an error, which would fail the step.
			if at == inRPC && each.file == "shell" {
				continue
			}
			drafts = append(drafts, draft{
				file: each.file, title: each.title, place: at, given: each.given,
				steps: slices.Concat(first, second, each.steps, []string{idle, narrow}, prompt("Thank you."), ending(at, -1)),
			})
		}
	}
	return drafts, slices.DeleteFunc(slices.Clone(events), func(event string) bool { return slices.Contains(caused, event) })
}
