package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

// plugins sets pivi beside other plugins. Every one is driven by its keys and watched from outside.
func plugins(r *rig, t *table, others []plugin) {
	all := append([]plugin{must(parsePlugin("tools/bench/adapters/pivi.lua=."))}, others...)
	all[0].name = "pivi"
	history := r.grown(longHistory)
	// Every round of the recording ends alike, so the last one gets words of its own.
	at := bytes.LastIndex(history, []byte(newest))
	history = slices.Concat(history[:at], []byte(lastWords), history[at+len(newest):])
	answer := model.Reply{Text: markdown(longAnswer)}
	usual, large := longLines()
	jobs := []job{
		resuming(history), timedAnswer(answer),
		watchedAnswer("answer stall", answer), watchedAnswer("usual stall", usual), watchedAnswer("large stall", large),
	}
	rows := []struct{ work, unit, figure, baseline string }{
		{"Restore 20,000 messages: the newest is visible, against F", "ms", "visible", "F"},
		{"The same: all of it is in the buffer", "ms", "whole", "F"},
		{"The same: longest stall", "ms", "restore stall", "F"},
		{"The same: Neovim's added memory, against the file's size", "MB", "memory", "size"},
		{"A 200 KB Markdown answer: all is shown, against S", "ms", "shown", "S"},
		{"The same: longest stall", "ms", "answer stall", "S"},
		{"One line of 1 MB in 12-character deltas: longest stall, against F", "ms", "usual stall", "F"},
		{"The same in deltas of 64 KB", "ms", "large stall", "F"},
	}
	m := t.medians(func(taken figures) {
		taken["F"] = r.firstResponse("get_entries", "--session", r.store(history))
		taken["S"] = r.bareAnswer(answer)
		taken["size"] = float64(len(history)) / 1e6
		for i := range all {
			own := figures{}
			for _, row := range rows {
				own[row.figure] = math.Inf(1)
			}
			all[i].sample(r, jobs, own)
			for name, value := range own {
				taken[fmt.Sprint(name, i)] = value
			}
		}
	})
	columns := []string{"Work", "Baseline"}
	for _, p := range all {
		columns = append(columns, p.title())
	}
	for _, row := range rows {
		cells := []string{row.work, amount(m[row.baseline], row.unit)}
		for i := range all {
			cells = append(cells, cell(m[fmt.Sprint(row.figure, i)], m[row.baseline], row.unit))
		}
		t.print(columns, cells...)
	}
}

// cell has a figure and its ratio. A figure that was never reached is infinite.
func cell(measured, baseline float64, unit string) string {
	if math.IsInf(measured, 1) {
		return fmt.Sprintf("not done in %.0f s", pluginLimit.Seconds())
	}
	return fmt.Sprintf("%s (%.3g)", amount(measured, unit), measured/baseline)
}

// storeAlone makes a session the only one in the folder where Pi keeps this project's by default.
func (r *rig) storeAlone(content []byte) {
	project := must(filepath.EvalSymlinks(r.path(r.folder)))
	folder := r.path(".pi", "agent", "sessions", "-"+strings.ReplaceAll(project, "/", "-")+"--")
	check(os.RemoveAll(folder))
	check(os.MkdirAll(folder, 0o700))
	check(os.WriteFile(filepath.Join(folder, "stored.jsonl"), content, 0o600))
}

// resuming restores a grown session that ends in lastWords.
func resuming(history []byte) job {
	const inEachPrompt = "(round "
	return func(e *editor, taken figures) {
		e.rig.storeAlone(history)
		keys := e.keys("resume")
		before := e.megabytes()
		e.lua(nil, "require('onlooker').begin(...)", inEachPrompt+"1)", lastWords)
		since := e.press(keys, lastWords)
		// This figure counts even if the time runs out before the others.
		defer func() {
			if len(e.marks["whole"]) > 0 {
				taken["whole"] = since("whole")
			}
		}()
		taken["visible"] = since("shown")
		taken["restore stall"] = e.stallAtRest()
		taken["memory"] = e.megabytes() - before
		var prompts int
		e.lua(&prompts, "return require('onlooker').count(...)", inEachPrompt)
		if all := bytes.Count(history, []byte(inEachPrompt)); len(e.marks["whole"]) > 0 && prompts != all {
			check(fmt.Errorf("a buffer has both ends of the history, but %d of its %d prompts", prompts, all))
		}
	}
}

// ask sends a prompt of its own, so that a reply which one plugin left is not given to the next.
func (e *editor) ask(reply model.Reply) (shown float64) {
	reply.WhenSent = "Go " + rand.Text()[:8]
	e.rig.reply(reply)
	return e.press(strings.ReplaceAll(e.keys("ask"), "{prompt}", reply.WhenSent), lastWords)("shown")
}

// timedAnswer has no timer, for the reason given in stream.
func timedAnswer(reply model.Reply) job {
	return func(e *editor, taken figures) { taken["shown"] = e.ask(reply) }
}

func watchedAnswer(figure string, reply model.Reply) job {
	return func(e *editor, taken figures) {
		e.lua(nil, "require('onlooker').begin()")
		e.ask(reply)
		taken[figure] = e.stallAtRest()
	}
}
