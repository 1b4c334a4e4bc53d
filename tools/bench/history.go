package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/sessionfile"
)

const (
	longHistory = 20000
	newest      = "Fair winds."
	// remark lengthens each answer of the recording, which brings 20,000 messages to 13 MB.
	remark = `\n\nThe **orchard** lists each variety in ` + "`apples.txt`" + `, with the month in which it is picked.\n\n` +
		`- Early varieties keep for a week or two, so they go to market first.\n` +
		`- Late varieties keep all winter if the store stays *cool and dark*.\n` +
		`- A tree that bore heavily one year often rests the next, whatever its variety.\n\n` +
		"```lua\\nlocal function ripe(month)\\n  return month >= 8 and month <= 12\\nend\\n```\\n\\n" +
		`Thin the fruit in June to even that out, and pick in the morning when the apples are still cold.\n\n`
)

// grown returns a session of that many messages, with reads, edits and shell commands among them.
func (r *rig) grown(messages int) []byte {
	recording := strings.NewReplacer(`"/projects/harbour"`, `"`+r.path("project")+`"`).
		Replace(string(must(os.ReadFile("fixtures/sessions/harbour.jsonl"))))
	lines := strings.Split(recording, "\n")
	for i, line := range lines {
		if strings.Contains(line, `"stopReason":"stop"`) {
			lines[i] = strings.Replace(line, `"text":"`, `"text":"Well.`+strings.Repeat(remark, 2), 1)
		}
	}
	var out bytes.Buffer
	check(sessionfile.Grow(&out, []byte(strings.Join(lines, "\n")), messages))
	return out.Bytes()
}

// store writes a session outside the session folder, and returns its path.
func (r *rig) store(content []byte) string {
	path := r.path("stored.jsonl")
	check(os.WriteFile(path, content, 0o600))
	return path
}

// restored restores a session in a new editor.
func (r *rig) restored(content []byte, taken figures, prefix string) *editor {
	e := r.editor()
	path := r.store(content)
	before := e.megabytes()
	e.startTimer()
	since := e.run("Pi resume "+path, newest)
	taken[prefix+"shown"] = since("shown")
	taken[prefix+"whole"] = since("whole")
	taken[prefix+"stall"] = e.stall()
	taken[prefix+"later"] = e.laterStall()
	taken[prefix+"memory"] = e.megabytes() - before
	return e
}

func restore(r *rig, t *table) {
	content := r.grown(longHistory)
	size := float64(len(content)) / 1e6
	m := t.medians(func(taken figures) {
		taken["F"] = r.firstResponse("get_entries", "--session", r.store(content))
		r.restored(content, taken, "").quit()
	})
	t.row(fmt.Sprintf("Restore 20,000 messages (%.0f MB): the newest is visible, against F", size), "ms", m["shown"], m["F"], 0.03)
	t.row("The same: all of it is in the buffer", "ms", m["whole"], m["F"], 0.4)
	t.row("The same: longest stall", "ms", m["stall"], m["F"], 0.013)
	t.row("The same: longest stall after the first `:Pi`", "ms", m["later"], m["F"], 0.013)
	t.row("The same: Neovim's added memory, against the file's size", "MB", m["memory"], size, 5)
}

// renderer has an extension draw every call.
const renderer = `import { Text } from "@earendil-works/pi-tui";
export default (pi) => pi.registerToolRenderer((tool) => ({ renderCall: () => new Text("Rendered " + tool) }));`

func rendered(r *rig, t *table) {
	content := r.grown(longHistory)
	check(os.WriteFile(r.path("renderer.ts"), []byte(renderer), 0o600))
	plain := r.pi
	defer func() { r.pi = plain }()
	r.pi = slices.Concat(plain, []string{"--extension", r.path("renderer.ts")})
	m := t.medians(func(taken figures) {
		taken["F"] = r.firstResponse("get_entries", "--session", r.store(content))
		e := r.editor()
		e.startTimer()
		since := e.run("Pi resume "+r.store(content), newest)
		since("whole")
		e.await("shown")
		e.run("call win_execute(bufwinid('transcript'), 'normal [t')", "Rendered ")
		taken["shown"] = since("shown")
		taken["stall"] = e.stall()
		e.quit()
	})
	t.row("Restore 20,000 messages, with a renderer for every tool: the last call is rendered, against F", "ms", m["shown"], m["F"], 2)
	t.row("The same: longest stall", "ms", m["stall"], m["F"], 0.013)
}

func depth(r *rig, t *table) {
	contents := map[string][]byte{"short ": r.grown(60), "long ": r.grown(longHistory)}
	m := t.medians(func(taken figures) {
		for length, content := range contents {
			e := r.restored(content, figures{}, "")
			var costs figures
			e.lua(&costs, "return require('probe').costs()")
			for action, cost := range costs {
				taken[length+action] = cost
			}
			e.quit()
		}
	})
	for _, action := range []string{"delta", "motion", "fold"} {
		t.row("A "+action+" below 20,000 messages, against one below 60", "ms", m["long "+action], m["short "+action], 1.5)
	}
}

func prior(r *rig, t *table) {
	content := r.grown(1550)
	for number := range 1000 {
		copied := bytes.Replace(content, []byte("-session"), fmt.Appendf(nil, "-%07d", number), 1)
		check(os.WriteFile(r.path("sessions", fmt.Sprintf("%d.jsonl", number)), copied, 0o600))
	}
	m := t.medians(func(taken figures) {
		taken["start"] = r.firstResponse("get_state", "--no-session")
		e := r.editor()
		taken["open"] = e.run("Pi prior", "")("picker")
		e.startTimer()
		searched := e.run("Pi prior unsaid", "Found in 0 of")
		taken["searched"] = searched("shown")
		taken["stall"] = e.stall()
		e.quit()
	})
	check(os.RemoveAll(r.path("sessions")))
	t.row(fmt.Sprintf("`:Pi prior` over 1,000 sessions of %.1f MB: the picker is open, against bare Pi's start",
		float64(len(content))/1e6), "ms", m["open"], m["start"], 0.5)
	t.row(fmt.Sprintf("A search of them all for a word that none has (%.1f s): longest stall", m["searched"]/1000),
		"ms", m["stall"], m["start"], 0.1)
}
