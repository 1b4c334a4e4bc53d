package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pivi/internal/pi/pirpc"
)

// Picker is an open vim.ui.select or vim.ui.input, or a dialog of a Pi that has no editor.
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

// PickerOf is how a dialog of Pi's looks as a picker.
func PickerOf(dialog pirpc.Record) Picker {
	if dialog.Method == "confirm" {
		return Picker{Title: strings.TrimSpace(dialog.Title + "\n" + dialog.Text()), Items: []string{"Yes", "No"}}
	}
	return Picker{Title: dialog.Title, Items: dialog.Options, Input: dialog.Method != "select"}
}

// Choice is an item of a picker, counted from 0, or the text for one that asks for text.
type Choice struct {
	Index int
	Text  string
}

// OpenPicker is a picker as its target hands it to Pickers.
type OpenPicker struct {
	Picker
	// Pid is that of the Pi whose dialog this is, or 0 for a picker of the editor's.
	Pid int
	// Respond gets nil to cancel.
	Respond func(*Choice)
	// StillOpen is false once something other than an answer has closed it.
	StillOpen func() bool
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

func (a answer) fits(picker *OpenPicker) bool {
	return strings.Contains(picker.Title, a.title) && (!a.itemOnly || !picker.Input)
}

// give answers the picker, or cancels it if no single item matches.
func (a answer) give(picker *OpenPicker) error {
	if a.cancel {
		picker.Respond(nil)
		return nil
	}
	if picker.Input {
		picker.Respond(&Choice{Text: a.text})
		return nil
	}
	index, err := findItem(picker.Items, a.text)
	if err != nil {
		picker.Respond(nil)
		return fmt.Errorf("%q matches %w of the picker %v", a.text, err, picker.Picker)
	}
	picker.Respond(&Choice{Index: index, Text: picker.Items[index]})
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
