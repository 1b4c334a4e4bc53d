// Package task is what a trial is about: the sample project, the prompts, the tools, the limits and the scripted model's part.
package task

import (
	"embed"
	"io/fs"

	"pivi/internal/toolchain"
)

// The file to repair, and the tools.
const (
	Source = "total.mjs"

	Read    = "read_coding_file"
	Replace = "replace_coding_text"
	Test    = "run_coding_tests"
)

// The suggested prompts. Each fits a row of 40 columns.
const (
	Repair   = "Fix total.mjs so that its tests pass."
	FollowUp = "Retest and explain the zero quantity."
)

// System replaces Pi's system prompt.
const System = "You work on a project of two files, total.mjs and total.test.mjs. Before you edit, read the code and run the " +
	"tests to see the failure. Make the smallest change that is right, then run the tests again. If you are only asked to " +
	"test or explain, change nothing. Answer in a few plain sentences, with no Markdown."

// What each mode says of itself, before the first prompt.
const (
	ScriptedNotice = "The model is scripted. Pi, its tools,\nthe edit and the test runs are real."
	LiveNotice     = "Live mode uses your own Pi login and costs allowance. Your model's provider is sent your prompts, the " +
		"trial's instructions, the copy's path, the two sample files and the test output. Nothing is sent before you send a prompt."
)

var (
	//go:embed sample
	sample embed.FS
	//go:embed tools.ts
	extension []byte
)

// Sample returns the project's files.
func Sample() fs.FS {
	files, _ := fs.Sub(sample, "sample") // The name is well formed.
	return files
}

// Install writes the extension with the three tools under cache, and returns its path.
func Install(cache string) (string, error) {
	return toolchain.Store(cache, "trial", "tools.ts", extension)
}
