package harness

import (
	"fmt"
	"slices"

	"pivi/harness/fault"
	"pivi/harness/sandbox"
)

// Findings are what the take-down of a world found. The guards judge them. Wherever the harness could not
// tell, the list holds an entry that says so.
type Findings struct {
	// Pickers lists the vim.ui functions that were not put back, and answers that met no picker.
	Pickers []string
	// Errors, Tools, Exits and Prompts are the errors, the failed calls, the ends of the editor or a Pi,
	// and the forbidden hit-enter prompts that no step expected.
	Errors, Tools, Exits, Prompts []fault.Fault
	// Network lists the stopped attempts that no step expected, and what did not fit a stand-in service.
	Network []fault.Fault
	// Requests and Unused are what became of the script.
	Requests []Request
	Unused   []string
	// Unanswered lists the calls of stand-in programs that no answer fitted.
	Unanswered []string
	// Leaks lists the processes that outlived the shutdown. They have been killed.
	Leaks    []string
	Settings []sandbox.SettingsFile
	// Cleanup lists what had to be forced, or could not be removed.
	Cleanup []string
	// Clues are from just before the take-down.
	Clues []fault.Clue
}

// clues says what is still running or open, and what has been said so far. It asks nothing of a target or of Pi,
// which may hang.
func (w *World) clues() []fault.Clue {
	clues := append([]fault.Clue{
		{Label: "Still running", Lines: w.pis.Unfinished()},
		{Label: "Still open", Lines: w.stillOpen()},
	}, w.pis.Clues()...)
	return slices.DeleteFunc(clues, func(clue fault.Clue) bool { return len(clue.Lines) == 0 })
}

func (w *World) stillOpen() (lines []string) {
	pickers := w.pickers.Open()
	for _, pi := range w.pis.Running() {
		// Its dialogs are among the pickers.
		if slices.ContainsFunc(pickers, func(picker *OpenPicker) bool { return picker.Pid == pi.Pid }) {
			continue
		}
		for _, dialog := range pi.Dialogs() {
			lines = append(lines, fmt.Sprintf("the %s dialog %v", dialog.Method, PickerOf(dialog)))
		}
	}
	for _, picker := range pickers {
		lines = append(lines, fmt.Sprintf("the picker or dialog %v", picker.Picker))
	}
	return lines
}
