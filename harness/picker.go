package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Picker is an open vim.ui.select or vim.ui.input, or a dialog of the editor-less Pi.
type Picker struct {
	Title string
	Items []string
	// Input is true if it asks for text, and not for one of Items.
	Input bool
}

func (p Picker) String() string {
	if p.Input {
		return fmt.Sprintf("%q", p.Title)
	}
	return fmt.Sprintf("%q with the items %q", p.Title, p.Items)
}

type choice struct {
	index int
	text  string
}

type openPicker struct {
	Picker
	// respond gets nil to cancel.
	respond func(*choice)
	// stillOpen is nil for a picker that only an answer closes.
	stillOpen func() bool
}

// answer is what a step wants done with a picker.
type answer struct {
	title, text      string
	itemOnly, cancel bool
}

func (a answer) String() string {
	switch {
	case a.cancel:
		return "the cancelling of a picker"
	case a.itemOnly:
		return fmt.Sprintf("the choice of %q", a.text)
	}
	return fmt.Sprintf("the answer %q to the dialog %q", a.text, a.title)
}

func (a answer) fits(picker *openPicker) bool {
	return strings.Contains(picker.Title, a.title) && (!a.itemOnly || !picker.Input)
}

// give answers the picker, or cancels it if no single item matches.
func (a answer) give(picker *openPicker) error {
	if a.cancel {
		picker.respond(nil)
		return nil
	}
	if picker.Input {
		picker.respond(&choice{text: a.text})
		return nil
	}
	index, err := findItem(picker.Items, a.text)
	if err != nil {
		picker.respond(nil)
		return fmt.Errorf("%q matches %w of the picker %v", a.text, err, picker.Picker)
	}
	picker.respond(&choice{index: index, text: picker.Items[index]})
	return nil
}

// findItem prefers a whole item to a part of one, and the same letter case to another.
func findItem(items []string, text string) (int, error) {
	if index := slices.Index(items, text); index >= 0 {
		return index, nil
	}
	containsFold := func(item, text string) bool { return strings.Contains(strings.ToLower(item), strings.ToLower(text)) }
	for _, matches := range []func(item, text string) bool{strings.EqualFold, strings.Contains, containsFold} {
		match := func(item string) bool { return matches(item, text) }
		if index := slices.IndexFunc(items, match); index >= 0 {
			if slices.ContainsFunc(items[index+1:], match) {
				return 0, errors.New("more than one item")
			}
			return index, nil
		}
	}
	return 0, errors.New("no item")
}

// pickers pairs open pickers with answers, whichever comes first.
type pickers struct {
	// used is true once a step has asked for a picker.
	used bool

	mu         sync.Mutex
	open       []*openPicker
	waiting    []answer
	mismatches []error
	moves      int
}

func (p *pickers) stamp() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.moves
}

func (p *pickers) mismatch() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return errors.Join(p.mismatches...)
}

func (p *pickers) dropClosed() {
	p.open = slices.DeleteFunc(p.open, func(picker *openPicker) bool { return picker.stillOpen != nil && !picker.stillOpen() })
}

// offer answers the oldest picker that fits. With none, it keeps the answer if told to.
func (p *pickers) offer(wanted answer, keep bool) (given bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropClosed()
	at := slices.IndexFunc(p.open, wanted.fits)
	if at < 0 {
		if keep {
			p.waiting = append(p.waiting, wanted)
		}
		return false, nil
	}
	picker := p.open[at]
	p.open = slices.Delete(p.open, at, at+1)
	p.moves++
	return true, wanted.give(picker)
}

func (p *pickers) unusedAnswers() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var problems []string
	for _, err := range p.mismatches {
		problems = append(problems, err.Error())
	}
	for _, wanted := range p.waiting {
		problems = append(problems, fmt.Sprintf("no picker opened for %v", wanted))
	}
	return problems
}

func (w *World) pickerOpened(picker *openPicker) {
	w.Note("picker", picker.String())
	defer w.changes.fire()
	p := &w.pickers
	p.mu.Lock()
	defer p.mu.Unlock()
	p.moves++
	at := slices.IndexFunc(p.waiting, func(wanted answer) bool { return wanted.fits(picker) })
	if at < 0 {
		p.open = append(p.open, picker)
		return
	}
	if err := p.waiting[at].give(picker); err != nil {
		p.mismatches = append(p.mismatches, err)
	}
	p.waiting = slices.Delete(p.waiting, at, at+1)
}

func (e *Editor) pickerOpened(args []any) {
	id := argument[int64](args, 0)
	picker := Picker{Input: argument[bool](args, 1), Title: argument[string](args, 2), Items: stringsOf(argument[[]any](args, 3))}
	editorRuns := func() bool { return !isClosed(e.client.Done()) }
	e.world.pickerOpened(&openPicker{Picker: picker, stillOpen: editorRuns, respond: func(chosen *choice) {
		call := []any{"pickers", "answer", id}
		if chosen != nil && picker.Input {
			call = append(call, chosen.text)
		} else if chosen != nil {
			call = append(call, chosen.index+1)
		}
		_ = e.client.Notify("nvim_exec_lua", helperCall, call) // An editor that has ended asks nothing.
	}})
}

func (w *World) openPickers() []Picker {
	w.pickers.mu.Lock()
	defer w.pickers.mu.Unlock()
	w.pickers.dropClosed()
	var open []Picker
	for _, picker := range w.pickers.open {
		open = append(open, picker.Picker)
	}
	return open
}

// Picker waits for a picker to be open, and returns the oldest.
func (w *World) Picker(ctx context.Context) (picker Picker, err error) {
	err = w.Wait(ctx, func(context.Context) error {
		open := w.openPickers()
		if len(open) == 0 {
			return errors.New("no picker is open")
		}
		picker = open[0]
		return nil
	})
	return picker, err
}

// Choose picks the item that is, or else holds, this text. Like Answer and Cancel it acts on the
// picker that is open or on its way, or else on the next one to open.
func (w *World) Choose(ctx context.Context, item string) error {
	return w.answer(ctx, answer{text: item, itemOnly: true})
}

// Answer gives text to the dialog whose title holds title. If that has items, text picks one.
func (w *World) Answer(ctx context.Context, title, text string) error {
	return w.answer(ctx, answer{title: title, text: text})
}

// Cancel closes a picker with no answer.
func (w *World) Cancel(ctx context.Context) error { return w.answer(ctx, answer{cancel: true}) }

func (w *World) answer(ctx context.Context, wanted answer) error {
	w.pickers.used = true
	w.acting()
	if w.editor != nil {
		if err := w.editor.helper(ctx, nil, "pickers", "take_over"); err != nil {
			return err
		}
	}
	var mismatch error
	err := w.Wait(ctx, func(ctx context.Context) (err error) {
		var given bool
		if given, mismatch = w.pickers.offer(wanted, false); given {
			return nil
		}
		if err = w.rest(ctx, paused); err == nil {
			_, mismatch = w.pickers.offer(wanted, true)
		}
		return err
	})
	if err == nil && w.editor != nil && !w.editor.Ended() {
		// The answer has to land before the next step begins.
		err = w.editor.Lua(ctx, "", nil)
	}
	return errors.Join(err, mismatch)
}
