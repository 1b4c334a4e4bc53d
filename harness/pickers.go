package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"pivi/harness/wait"
)

// Pickers pairs the open pickers of every target with the answers of steps, whichever comes first.
type Pickers struct {
	waiter   wait.Waiter
	changes  *wait.Signal
	timeline *Timeline

	inUse         bool
	before, after []func(context.Context) error

	mu         sync.Mutex
	open       []*OpenPicker
	waiting    []answer
	mismatches []error
	// changeCount grows whenever a picker opens or is answered.
	changeCount int
}

// InUse reports whether a step has chosen, answered or cancelled.
func (p *Pickers) InUse() bool { return p.inUse }

// AroundAnswers takes what a target has to do before and after each answer of a step's.
func (p *Pickers) AroundAnswers(before, after func(context.Context) error) {
	p.before = append(p.before, before)
	p.after = append(p.after, after)
}

// Add takes a picker that has opened, from any goroutine. An answer that waits for it is given at once.
func (p *Pickers) Add(picker *OpenPicker) {
	p.timeline.Note("picker", picker.String())
	defer p.changes.Fire()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changeCount++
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

// Open returns the pickers that are open, oldest first.
func (p *Pickers) Open() []*OpenPicker {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropClosed()
	return slices.Clone(p.open)
}

// Await waits for a picker to be open, and returns the oldest.
func (p *Pickers) Await(ctx context.Context) (picker Picker, err error) {
	err = p.waiter.Wait(ctx, func(context.Context) error {
		open := p.Open()
		if len(open) == 0 {
			return errors.New("no picker is open")
		}
		picker = open[0].Picker
		return nil
	})
	return picker, err
}

// Choose picks the item that is, or else holds, this text. Like Answer and Cancel it acts on the
// picker that is open or on its way, or else on the next one to open.
func (p *Pickers) Choose(ctx context.Context, item string) error {
	return p.answer(ctx, answer{text: item, itemOnly: true})
}

// Answer gives text to the dialog whose title holds title. If that has items, text picks one.
func (p *Pickers) Answer(ctx context.Context, title, text string) error {
	return p.answer(ctx, answer{title: title, text: text})
}

// Cancel closes a picker with no answer.
func (p *Pickers) Cancel(ctx context.Context) error { return p.answer(ctx, answer{cancel: true}) }

func (p *Pickers) answer(ctx context.Context, wanted answer) error {
	p.inUse = true
	p.timeline.MarkAction()
	if err := callEach(ctx, p.before); err != nil {
		return err
	}
	var mismatch error
	err := p.waiter.Wait(ctx, func(ctx context.Context) (err error) {
		var given bool
		if given, mismatch = p.offer(wanted, false); given {
			return nil
		}
		if err = p.waiter.AtRest(ctx, wait.Paused); err == nil {
			_, mismatch = p.offer(wanted, true)
		}
		return err
	})
	if err == nil {
		err = callEach(ctx, p.after)
	}
	return errors.Join(err, mismatch)
}

func callEach(ctx context.Context, functions []func(context.Context) error) error {
	for _, function := range functions {
		if err := function(ctx); err != nil {
			return err
		}
	}
	return nil
}

// offer answers the oldest picker that fits. With none, it keeps the answer if told to.
func (p *Pickers) offer(wanted answer, keep bool) (given bool, err error) {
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
	p.changeCount++
	return true, wanted.give(picker)
}

// UnusedAnswers describes the answers that met no picker, or no single item of one.
func (p *Pickers) UnusedAnswers() (problems []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, err := range p.mismatches {
		problems = append(problems, err.Error())
	}
	for _, wanted := range p.waiting {
		problems = append(problems, fmt.Sprintf("no picker opened for %v", wanted))
	}
	return problems
}

func (p *Pickers) stamp() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.changeCount
}

func (p *Pickers) mismatch() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return errors.Join(p.mismatches...)
}

func (p *Pickers) dropClosed() {
	p.open = slices.DeleteFunc(p.open, func(picker *OpenPicker) bool { return !picker.StillOpen() })
}
