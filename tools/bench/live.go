package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

const (
	lastWords  = "Here it ends."
	longAnswer = 200_000
)

// markdown returns an answer of about that many bytes.
func markdown(size int) string {
	part := "## A heading\n" + strings.ReplaceAll(remark, `\n`, "\n")
	return strings.Repeat(part, size/len(part)) + lastWords
}

// oneLine returns an answer with a line of about that many bytes. Its true usage would have Pi compact the session.
func oneLine(size int) model.Reply {
	return model.Reply{Text: strings.Repeat("words ", size/6) + "\n" + lastWords, Usage: &model.Usage{Input: 1, Output: 1}}
}

// asked has an editor show the replies, the last of which ends in lastWords.
func (r *rig) asked(e *editor, taken figures, prefix string, replies ...model.Reply) {
	r.reply(replies...)
	before := e.megabytes()
	cpu := e.cpu()
	e.startTimer()
	e.run("Pi ask Go", lastWords)("shown")
	taken[prefix+"stall"] = e.stall()
	taken[prefix+"later"] = e.laterStall()
	taken[prefix+"memory"] = e.megabytes() - before
	taken[prefix+"cpu"] = e.cpu() - cpu
}

// bareAnswer returns S.
func (r *rig) bareAnswer(answer model.Reply) float64 {
	r.reply(answer)
	pi := r.barePi(nil)
	took := pi.answer()
	pi.stop()
	return took
}

func stream(r *rig, t *table) {
	answer := model.Reply{Text: markdown(longAnswer)}
	m := t.medians(func(taken figures) {
		taken["S"] = r.bareAnswer(answer)
		e := r.editor()
		r.asked(e, taken, "", answer)
		e.quit()
		// The timer's thousand wake-ups a second slow Pi on a small machine, so the time is taken without it.
		e = r.editor()
		r.reply(answer)
		taken["shown"] = e.run("Pi ask Go", lastWords)("shown")
		e.quit()
	})
	t.row("A 200 KB Markdown answer in 12-character deltas: all is shown, against S", "ms", m["shown"], m["S"], 1.05)
	t.row("The same: longest stall", "ms", m["stall"], m["S"], 0.015)
	t.row("The same: longest stall after the first `:Pi`", "ms", m["later"], m["S"], 0.015)
}

// longLines returns one line of 1 MB in the usual deltas, and in large ones.
func longLines() (usual, large model.Reply) {
	usual = oneLine(1_000_000)
	large = usual
	large.DeltaSize = 64_000
	return usual, large
}

func longLine(r *rig, t *table) {
	content := r.grown(longHistory)
	usual, large := longLines()
	m := t.medians(func(taken figures) {
		taken["F"] = r.firstResponse("get_entries", "--session", r.store(content))
		for prefix, answer := range map[string]model.Reply{"usual ": usual, "large ": large} {
			e := r.editor()
			r.asked(e, taken, prefix, answer)
			e.quit()
		}
	})
	t.row("One line of 1 MB in 12-character deltas: longest stall, against F", "ms", m["usual stall"], m["F"], 0.04)
	t.row("The same in deltas of 64 KB", "ms", m["large stall"], m["F"], 0.04)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func read(r *rig, t *table) {
	line := strings.Repeat("a line of text, ", 3) + "\n"
	check(os.WriteFile(r.path("project", "big.txt"), []byte(strings.Repeat(line, 100_000/len(line))), 0o600))
	replies := repeated("read", `{"path":"big.txt"}`)
	m := t.medians(func(taken figures) {
		taken["own"] = r.bareCalls("tool_execution_end", replies)
		e := r.editor()
		e.lua(nil, `vim.cmd.edit("big.txt") vim.fn.setline(1, "unsaved")`)
		taken["bridge"] = e.calls("tool_execution_end", replies)
		e.quit()
	})
	t.row("A read of a 100 KB buffer through the bridge, against Pi's own read", "ms", m["bridge"], m["own"], 2)
}

func start(r *rig, t *table) {
	e := r.editor()
	files := e.number(`return #vim.tbl_filter(function(script) return script.name:find("pivi%.lua$") end, vim.fn.getscriptinfo())`)
	modules := e.number(`return #vim.tbl_filter(function(name) return name:find("^pivi") end, vim.tbl_keys(package.loaded))`)
	e.quit()
	t.row(fmt.Sprintf("Neovim's start with pivi unused: %.0f file sourced, %.0f modules loaded", files, modules),
		"in all", files+modules, 1, 1)
}
