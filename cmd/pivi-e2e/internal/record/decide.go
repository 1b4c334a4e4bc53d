package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/record/rebuild"
	"pivi/internal/feature"
)

var (
	fileTools = []string{"read", "edit", "write"}
	// activeTools are those of a plain Pi, and otherTools those that it has only when asked to.
	activeTools = []string{"read", "edit", "write", "bash"}
	otherTools  = []string{"grep", "find", "ls", "powershell", "codemode", "tool_search"}

	// executable is an argument that a tool may hand to a shell or an interpreter.
	executable = regexp.MustCompile(`(?i)"(?:commands?|cmd|script|code|shell|argv|args)"\s*:`)
	// cutShort is a failure that came of the moment, and would not come again.
	cutShort = regexp.MustCompile(`(?:Command aborted|Operation aborted|Command timed out after \d.*)$|^Tool call ".*" was not executed|^Skipped due to queued`)
	// ownFailure is one that Pi or a tool of its own gives, and so no extension's block.
	ownFailure = regexp.MustCompile(`Command (?:exited with code \d+|failed|terminated without an exit code)\s*$|` +
		`^(?:E[A-Z]+: |Validation failed|Tool .* not found|Could not |Found \d+ occ|No changes made|Offset \d+ is|(?:File|Path) not found|Not a directory|` +
		`Edit tool input|Invalid timeout|Working directory|oldText must|edits\[\d+\]|rg: |\[fd error|pivi-e2e:)`)
)

func isBuiltIn(tool string) bool {
	return slices.Contains(activeTools, tool) || slices.Contains(otherTools, tool)
}

// validationFailed begins Pi's refusal of a call's arguments.
const validationFailed = "Validation failed"

// decide says of each call whether it really runs, and returns the tools that need a stand-in.
func (c *conversation) decide(options *Options) (standIns []string, err error) {
	var calls []*call
	for _, e := range c.events {
		calls = append(calls, e.calls...)
	}
	if err := options.chooseTools(calls); err != nil {
		return nil, err
	}
	// foreign are the tools that a plain Pi lacks, or has with other arguments.
	foreign := map[string]bool{}
	for _, call := range calls {
		_, fits := call.builtInArguments()
		if !foreign[call.tool] && (!slices.Contains(activeTools, call.tool) || (!fits && !call.failed)) {
			if foreign[call.tool] = true; !options.runs[call.tool] {
				standIns = append(standIns, call.tool)
			}
		}
	}
	var turns []*rebuild.Turn
	for _, e := range c.events {
		turns = append(turns, &e.turn)
		for _, call := range e.calls {
			if call.decide(options, foreign[call.tool]); call.file != nil {
				e.turn.Calls = append(e.turn.Calls, call.file)
			}
		}
	}
	rebuild.Files(turns)
	for _, call := range calls {
		if call.file == nil {
			continue
		}
		if call.runs = call.file.Repeats; !call.runs {
			call.remarks = append(call.remarks, "A file cannot be rebuilt as a call met it, so the call gets its recorded result.")
		}
	}
	return standIns, nil
}

// chooseTools finds those that run whatever they are given: the ones that the user names, and those of the
// extensions under test, unless they are given something to execute.
func (o *Options) chooseTools(calls []*call) error {
	o.runs = map[string]bool{}
	for _, call := range calls {
		if _, seen := o.runs[call.tool]; !seen {
			o.runs[call.tool] = !isBuiltIn(call.tool) && o.mentions(call.tool)
		}
		if o.runs[call.tool] && executable.MatchString(call.arguments) {
			o.runs[call.tool] = false
		}
	}
	for _, tool := range slices.Concat(o.Run, o.Answer) {
		// The user's own commands are no calls.
		if _, called := o.runs[tool]; !called && tool != "bash" {
			return fmt.Errorf("it has no call of a tool %q; check the names after --run and --answer", tool)
		}
		o.runs[tool] = slices.Contains(o.Run, tool)
	}
	return nil
}

func (c *call) decide(options *Options, foreign bool) {
	file, fits := c.builtInArguments()
	if !fits && !foreign && !strings.HasPrefix(c.result, validationFailed) {
		c.result = validationFailed + ".\n\n" + c.result
	}
	// In a long result only the ends can tell.
	ends := c.result
	if end := 200; len(ends) > 2*end {
		ends = ends[:end] + "\n" + ends[len(ends)-end:]
	}
	repeatable := !c.inexact && (!c.failed || (!cutShort.MatchString(ends) && excerpt(c.result) != ""))
	isFileTool := slices.Contains(fileTools, c.tool) && !foreign
	switch {
	case c.failed && repeatable && !foreign && !ownFailure.MatchString(ends):
		if c.blocked = options.mentions("tool_call") && !slices.Contains(options.Answer, c.tool); !c.blocked {
			c.remarks = append(c.remarks, "An extension seems to have blocked a call, which gets that as its result. Give its source as --extension to check the block.")
		}
	case !isFileTool:
		c.runs = repeatable && options.runs[c.tool]
	case !c.failed && !slices.Contains(options.Answer, c.tool) && (c.tool != "read" || !c.inexact):
		c.meetFile(file)
	}
}

func (c *call) meetFile(file rebuild.Call) {
	place, ok := rebuild.Place(file.Path)
	if !ok || feature.Writable(place) != place {
		c.remarks = append(c.remarks, "A file lies outside the project and the home, or among settings, so the call gets its recorded result.")
		return
	}
	file.Path, file.Result, file.Diff = place, c.result, c.diff
	c.file = &file
}
