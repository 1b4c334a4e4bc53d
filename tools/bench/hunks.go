package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"pivi/internal/pi/model"
)

const (
	manyHunks = 50_000
	usersLine = "a line of the user's"
)

// hunksLua counts a call's processor time from its start, since the streaming of its arguments is another subject's.
const hunksLua = `
vim.cmd.edit("hunks.txt")
require("pivi.session.events").on("record", function(_, record)
  if record.type == "tool_execution_start" then
    vim.g.begun = os.clock() * 1000
  end
end)
rawset(vim.ui, "select", function(items, _, choose)
  choose(items[1], 1)
  require("pivi.base.task").after_last(function()
    vim.rpcnotify(1, "mark", "picker")
  end)
end)`

// hunkFile returns a file with that many places to change. In its first half each has a name of its own, and its second
// half has only lines that repeat. The change replaces a line, adds one or removes one.
func hunkFile(hunks int, changed bool) string {
	var text strings.Builder
	for number := range hunks {
		name := number
		if number >= hunks/2 {
			name = number * number % 97
		}
		body := fmt.Sprintf("  old %d\n", name)
		if changed {
			body = []string{fmt.Sprintf("  new %d\n", name), body + "  more\n", ""}[name%3]
		}
		fmt.Fprintf(&text, "do %d\n%send\n", name, body)
	}
	return text.String()
}

// hunkJob is an editor that has the file open.
type hunkJob struct {
	*editor
	old, new string
	prompts  int
}

func (j *hunkJob) expect(text string) {
	var buffer string
	j.lua(&buffer, `return require("pivi.workspace.buffers").text(vim.fn.bufnr("hunks.txt"))`)
	if buffer != text || string(must(os.ReadFile(j.rig.path("project", "hunks.txt")))) != text {
		check(fmt.Errorf("hunks.txt has the wrong text after prompt %d", j.prompts))
	}
}

func (j *hunkJob) rest() float64 {
	j.startTimer()
	j.stall()
	// After a rewind the conversation counts as restored, and a mark that nobody takes would block the next.
	select {
	case <-j.marks["whole"]:
	default:
	}
	return j.cpu() - j.number("return vim.g.begun or 0")
}

// call has the model make a call, decides its review with the keys if there are any, and returns the processor time.
func (j *hunkJob) call(tool string, arguments map[string]string, keys, result string) float64 {
	j.prompts++
	ending := fmt.Sprintf("Answer %d ends.", j.prompts)
	calls := []model.Call{{Tool: tool, Arguments: string(must(json.Marshal(arguments)))}}
	// By its estimated tokens, a large file would set off a compaction.
	few := &model.Usage{Input: 1, Output: 1}
	j.rig.reply(model.Reply{Calls: calls, Usage: few}, model.Reply{Text: ending, Usage: few})
	j.lua(nil, "vim.g.pivi_review = ...", keys != "")
	command := "Pi ask Go"
	if keys != "" {
		j.run(command, "ga accept")("shown")
		command = "execute 'Pi review' | normal " + keys
	}
	j.run(command, ending)("shown")
	took := j.rest()
	j.expect(result)
	return took
}

// rewind takes the last prompt back, and returns the processor time.
func (j *hunkJob) rewind(result string) float64 {
	j.lua(nil, "vim.g.begun = os.clock() * 1000")
	j.run("Pi rewind", "")("picker")
	took := j.rest()
	j.expect(result)
	return took
}

func (r *rig) hunkJobs(hunks int, taken figures, prefix string) {
	j := &hunkJob{old: hunkFile(hunks, false), new: hunkFile(hunks, true)}
	check(os.WriteFile(r.path("project", "hunks.txt"), []byte(j.old), 0o600))
	check(os.WriteFile(r.path("new.txt"), []byte(j.new), 0o600))
	j.editor = r.editor()
	j.lua(nil, hunksLua)
	shell := map[string]string{"command": "cp ../new.txt hunks.txt"}
	j.call("bash", map[string]string{"command": "true"}, "", j.old)
	taken[prefix+"rejected"] = j.call("bash", shell, "gX", j.old)
	taken[prefix+"shell"] = j.call("bash", shell, "", j.new)
	taken[prefix+"rewound"] = j.rewind(j.old)
	write := map[string]string{"path": "hunks.txt", "content": j.new}
	taken[prefix+"accepted"] = j.call("write", write, "gA", j.new)
	j.rewind(j.old)
	taken[prefix+"written"] = j.call("write", write, "", j.new)
	j.lua(nil, `vim.fn.appendbufline("hunks.txt", 0, ...)`, usersLine)
	taken[prefix+"merged"] = j.rewind(usersLine + "\n" + j.old)
	j.quit()
}

func hunks(r *rig, t *table) {
	m := t.medians(func(taken figures) {
		r.hunkJobs(manyHunks/factor, taken, "small ")
		r.hunkJobs(manyHunks, taken, "large ")
	})
	for _, row := range [][2]string{
		{"written", "50,000 hunks, against a tenth of them, in Neovim's processor time: applied by `write`"},
		{"shell", "Applied by a shell command"},
		{"accepted", "Reviewed and accepted, of `write`"},
		{"rejected", "Reviewed and rejected, of a shell command"},
		{"rewound", "Rewound"},
		{"merged", "Rewound, and merged with unsaved text"},
	} {
		t.row(row[1], "ms", m["large "+row[0]], m["small "+row[0]], growthTarget)
	}
}
