package main

import "pivi/internal/pi/model"

// edited returns the milliseconds from the keys of an inline edit of one line to its answer in the buffer.
func (r *rig) edited(e *editor, answer string) float64 {
	r.reply(model.Reply{Text: "```\n" + answer + "\n```"})
	// The ghost text has the answer sooner, but only a line of the buffer has a number before it.
	return e.run("Pi edit Change", "1 "+answer)("shown")
}

func inline(r *rig, t *table) {
	m := t.medians(func(taken figures) {
		taken["start"] = r.firstResponse("get_state")
		e := r.editor()
		e.lua(nil, `vim.o.number = true vim.fn.setline(1, "text")`)
		taken["first"] = r.edited(e, "first")
		taken["second"] = r.edited(e, "second")
		e.quit()
	})
	t.row("A second `:Pi edit`, right after the first: the answer is in the buffer, against bare Pi's start", "ms", m["second"], m["start"], 0.2)
	t.row("The first, which starts two Pis: the same", "ms", m["first"], m["start"], 2)
}
