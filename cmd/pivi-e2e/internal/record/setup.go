package record

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/pi/model"
)

var (
	// transient is an error that every Pi tries again, unless it is also lasting.
	transient = regexp.MustCompile(`(?i)overloaded|rate.?limit|too many requests|\b(?:429|500|502|503|504)\b|connection.?error|fetch failed|terminated`)
	lasting   = regexp.MustCompile(`(?i)quota|billing|balance|budget|usage|allowance|monthly|today|plan|1308|context|token|too l(?:ong|arge)|exceed|length|maximum`)
	levels    = []string{"off", "minimal", "low", "medium", "high"}
)

// retries reports whether Pi can be left to try each failed request again, as it did. If not, it tries none again.
func retries(events []*event) bool {
	failures := 0
	for at, e := range events {
		if e.stop != "error" {
			continue
		}
		next := following(events, at)
		if next == nil || next.kind != replied || !transient.MatchString(e.failure) || lasting.MatchString(e.failure) {
			return false
		}
		failures++
	}
	return failures > 0
}

// following is the next prompt or reply, or nil.
func following(events []*event, at int) *event {
	for _, e := range events[at+1:] {
		if e.kind == prompted || e.kind == replied {
			return e
		}
	}
	return nil
}

// modelOf is the name by which steps know a reply's model, or empty if there can be none.
func modelOf(reply *event) string {
	named, err := model.Parse(reply.model)
	if err != nil || len(reply.model) > 200 {
		return ""
	}
	return named.Provider + "/" + named.ID
}

func (w *writer) setUp(standIns []string) {
	for _, extension := range w.options.Extensions {
		w.step("Given", "%s", extension.step)
	}
	if w.options.mentions(dialogWord) {
		w.note(`A session has no commands of extensions, and no answers to their dialogs. If one asks, add "I answer the dialog".`)
	}
	if w.options.mentions("tool_result") {
		w.note("The recorded results are those that extensions had changed already, and they get them again.")
	}
	for _, tool := range standIns {
		w.note("The tool " + feature.Quote(tool) + " is a stand-in with the recorded results. To test it, give its --extension, and --run with its name.")
		w.step("Given", "Pi has a stand-in for the tool %s", w.quote(tool))
	}
	tools := slices.Clone(activeTools)
	for _, tool := range otherTools {
		if w.options.runs[tool] {
			tools = append(tools, tool)
		}
	}
	settings := object{"compaction": object{"enabled": false, "keepRecentTokens": 1}, "retry": object{"enabled": false}, "steeringMode": "all"}
	if len(tools) > len(activeTools) {
		settings["defaultTools"] = tools
	}
	if w.retries {
		settings["retry"] = object{"baseDelayMs": 1, "maxAgentDelayMs": 1, "maxRetries": len(w.events)}
	}
	declared := map[string]bool{"": true, "scripted/one": true, "scripted/two": true}
	for _, e := range w.events {
		name := modelOf(e)
		if !declared[name] {
			declared[name] = true
			w.step("Given", "Pi has the model %s", feature.Quote(name))
		}
		if w.model != "" || name == "" {
			continue
		}
		if w.model = name; name != "scripted/one" {
			settings["defaultProvider"], settings["defaultModel"], _ = strings.Cut(name, "/")
		}
	}
	spelt, _ := json.Marshal(settings) // They are plain data.
	w.stepWithDoc("Given", "Pi has the settings:", string(spelt))
	for _, e := range w.events {
		for _, file := range e.turn.Before {
			if !file.Changed {
				w.lay(file)
			}
		}
	}
}

// switchFor gives Pi the model and the thinking level of a run's first reply.
func (w *writer) switchFor(reply *event) {
	if name := modelOf(reply); name != "" && name != w.model {
		w.model, w.level = name, ""
		w.step("When", "Pi switches to the model %s", feature.Quote(name))
	}
	if reply.level == "" || reply.level == w.level {
		return
	}
	level := reply.level
	if w.level = level; !slices.Contains(levels, level) {
		w.note(`A thinking level that the scripted model lacks is "high" here.`)
		level = "high"
	}
	w.step("When", "Pi switches to the thinking level %s", feature.Quote(level))
}
