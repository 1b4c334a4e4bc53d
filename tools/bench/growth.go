package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"pivi/internal/pi/model"
)

// factor is how much larger each job is than its baseline. Linear growth is a ratio of that or less; the target
// leaves a fifth for noise.
const (
	factor       = 10
	growthTarget = 12
)

func longHistories(r *rig, t *table) {
	for _, messages := range []int{longHistory / factor, longHistory} {
		contents := map[string][]byte{"small ": r.grown(messages), "large ": r.grown(messages * factor)}
		m := t.medians(func(taken figures) {
			for size, content := range contents {
				r.restored(content, taken, size).quit()
			}
		})
		growthRows(t, m, fmt.Sprintf("Restore %d messages, against a tenth of them", messages*factor), "whole", "time")
	}
}

func longReplies(r *rig, t *table) {
	for _, job := range []struct {
		name    string
		size    int
		replies func(size int) []model.Reply
	}{
		{"A 2 MB answer", 2_000_000, func(size int) []model.Reply { return []model.Reply{{Text: markdown(size)}} }},
		{"One line of 1 MB", 1_000_000, func(size int) []model.Reply { return []model.Reply{oneLine(size)} }},
		{"A ghost edit of 5,000 lines", 5000, ghostEdit},
	} {
		m := t.medians(func(taken figures) {
			for prefix, size := range map[string]int{"small ": job.size / factor, "large ": job.size} {
				e := r.editor()
				e.lua(nil, `vim.fn.writefile({ "old" }, "ghost.txt") vim.cmd.edit("ghost.txt")`)
				r.asked(e, taken, prefix, job.replies(size)...)
				e.quit()
			}
		})
		growthRows(t, m, job.name+", against a tenth of it", "cpu", "Neovim's processor time")
	}
}

func ghostEdit(lines int) []model.Reply {
	var text strings.Builder
	for number := range lines {
		fmt.Fprintf(&text, "local value_%d = compute(%d)\n", number, number)
	}
	arguments := fmt.Sprintf(`{"path":"ghost.txt","edits":[{"oldText":"old","newText":%s}]}`, must(json.Marshal(text.String())))
	return []model.Reply{{Calls: []model.Call{{Tool: "edit", Arguments: arguments}}}, {Text: lastWords}}
}

func growthRows(t *table, m figures, work, figure, meaning string) {
	t.row(work+": "+meaning, "ms", m["large "+figure], m["small "+figure], growthTarget)
	t.row(fmt.Sprintf("The same: added memory (longest stalls %.0f and %.0f ms)", m["large stall"], m["small stall"]),
		"MB", m["large memory"], m["small memory"], growthTarget)
}
