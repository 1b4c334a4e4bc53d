package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pivi/test/luatest"
	"pivi/test/needs"
)

// fileLimit is the size past which the system refuses to write, under the fault "limit". Only grown files pass it.
const fileLimit = 2000

// node is what stands at a path.
type node struct {
	Kind  string      `json:"kind"`
	Mode  fs.FileMode `json:"mode,omitempty"`
	Bytes []byte      `json:"bytes,omitempty"`
}

func (n *node) String() string {
	if n == nil {
		return "nothing"
	}
	return fmt.Sprintf("%s %o %q", n.Kind, n.Mode, n.Bytes)
}

func fileOf(mode fs.FileMode, text string) *node { return &node{"file", mode, []byte(text)} }
func linkTo(target string) *node                 { return &node{"link", 0, []byte(target)} }
func folderOf(mode fs.FileMode) *node            { return &node{"folder", mode, nil} }

// rewoundPath is one path of the project, before the rewind and after it.
type rewoundPath struct {
	Path      string `json:"path"`
	Before    *node  `json:"before"`
	After     *node  `json:"after"`
	Loaded    bool   `json:"loaded"`
	Typed     string `json:"typed,omitempty"`  // a last line that its buffer has unsaved
	Linked    string `json:"linked,omitempty"` // it is a hard link to this path before
	Parted    bool   `json:"parted"`           // and not after
	Unplanned bool   `json:"unplanned"`        // the record of changes does not name it
}

var grown = strings.Repeat("a line that comes back\n", 200)

var rewoundProject = []rewoundPath{
	{Path: "binary", Before: fileOf(0o644, "\x00\x01\xff\xfe long"), After: fileOf(0o644, "\x00\x02\xfd")},
	{Path: "binary twin", Before: fileOf(0o644, "\x00\x01\xff\xfe long"), After: fileOf(0o644, "\x00\x02\xfd"), Linked: "binary"},
	{Path: "file to folder", Before: fileOf(0o664, "a file\n"), After: folderOf(0o775), Loaded: true},
	{Path: "file to folder/renamed", After: fileOf(0o666, "moves\n")},
	{Path: "folder to file", Before: folderOf(0o770), After: fileOf(0o600, "")},
	{Path: "folder to file/renamed", Before: fileOf(0o666, "moves\n"), Loaded: true},
	{Path: "grows", Before: fileOf(0o644, "short\n"), After: fileOf(0o644, grown)},
	{Path: "grows loaded", Before: fileOf(0o644, "short\n"), After: fileOf(0o444, grown), Loaded: true},
	{Path: "hard link", Before: fileOf(0o644, "short\n"), After: fileOf(0o644, "its own\n"), Linked: "grows", Parted: true},
	{Path: "link", Before: linkTo("grows"), After: linkTo("nowhere")},
	{Path: "mode", Before: fileOf(0o755, "same\n"), After: fileOf(0o640, "same\n")},
	{Path: "new folder", After: folderOf(0o755), Unplanned: true},
	{Path: "new folder/created", After: fileOf(0o644, "new\n"), Loaded: true},
	{Path: "read-only", Before: fileOf(0o444, "Pi's text\n"), After: fileOf(0o444, "old text\n")},
	{Path: "removed folder", Before: folderOf(0o700)},
	{Path: "typed", Before: fileOf(0o644, "ONE, longer\ntwo\nthree\n"), After: fileOf(0o644, "one\ntwo\nthree\n"), Loaded: true, Typed: "mine"},
	{Path: "untouched", Before: fileOf(0o644, "stays\n"), After: fileOf(0o644, "stays\n"), Unplanned: true},
}

// withTyping is n as a save of the path's buffer would leave it.
func (p rewoundPath) withTyping(n *node) *node {
	if p.Typed == "" {
		return n
	}
	return fileOf(n.Mode, string(n.Bytes)+p.Typed+"\n")
}

// rewindOrder is what testdata/rewind.lua is to do.
type rewindOrder struct {
	Fault      string        `json:"fault"`
	InRecovery bool          `json:"in_recovery"`
	Step       int           `json:"step,omitempty"` // with none, it only lets the plugin recover
	Limit      int           `json:"limit"`
	Project    []rewoundPath `json:"project"`
	Projects   string        `json:"projects"`
	Faults     string        `json:"faults"`
}

// survival is what a Neovim that outlived the fault has told its user, and holds in its buffers.
type survival struct {
	Problem string
	Stuck   string
	Buffers map[string]struct {
		Text     string
		Modified bool
	}
}

// attempt is one rewind, in a project of its own.
type attempt struct {
	step  int
	what  string // the call at which the fault began; none if the rewind had fewer steps
	lived *survival
}

func TestARewindIsWholeAfterAFaultAtEachStep(t *testing.T) {
	needs.Time(t)
	t.Parallel()
	for name, order := range map[string]rewindOrder{
		"a kill":                      {Fault: "kill"},
		"a kill in the recovery":      {Fault: "kill", InRecovery: true},
		"a disk that stays full":      {Fault: "full"},
		"one failure":                 {Fault: "once"},
		"one failure in the recovery": {Fault: "once", InRecovery: true},
		"a real limit on size":        {Fault: "limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			walkTheSteps(t, order)
		})
	}
}

// walkTheSteps has each Neovim recover what the one before left, and then go on to the next step.
func walkTheSteps(t *testing.T, order rewindOrder) {
	nvim := needs.Neovim(t).Nvim
	luatest.DependOn(t, "plugin", "lua", "test/plugin/testdata")
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	order.Step = 1
	order.Limit = fileLimit
	order.Project = rewoundProject
	order.Projects = filepath.Join(home, "projects")
	order.Faults = absolute(t, "testdata/rewind_faults.lua")
	var previous []attempt
	var calls []string
	for !t.Failed() {
		messages, attempts := runRewinds(t, nvim, home, order)
		for _, made := range previous {
			made.complain(t, "after the next start", made.treeFaults(t, order))
			made.complain(t, "the next start", slices.DeleteFunc(slices.Clone(messages), isGoodNews))
		}
		if order.Step == 0 {
			break
		}
		for _, made := range attempts {
			made.complain(t, "in the same Neovim", made.survivalFaults(t, order))
			calls = append(calls, made.what)
			order.Step = made.step + 1
			if made.what == "" {
				order.Step = 0
			}
		}
		previous = attempts
	}
	t.Logf("%d steps", len(calls)-1)
	for _, call := range []string{":write half of typed", "write half of binary", "symlink", "chmod mode", "rmdir", "unlink"} {
		if !t.Failed() && !slices.ContainsFunc(calls, func(made string) bool { return strings.HasPrefix(made, call) }) {
			t.Errorf("no fault began at %q, only at %q", call, calls)
		}
	}
}

func isGoodNews(message string) bool {
	return strings.HasSuffix(message, "and is taken back") || strings.HasSuffix(message, "and is complete")
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	whole, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

// runRewinds runs one Neovim, and returns what its start said, and the rewinds that it then began.
func runRewinds(t *testing.T, nvim, home string, order rewindOrder) (messages []string, attempts []attempt) {
	t.Helper()
	encoded, err := json.Marshal(order)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), nvim, "--clean", "--headless", "-n",
		"--cmd", "lua vim.loader.enable(); vim.opt.runtimepath:prepend(vim.env.REPOSITORY)",
		"--cmd", "filetype off", "-c", "lua dofile(vim.env.DRIVER)")
	cmd.Dir = home
	cmd.Env = []string{
		"HOME=" + home, "LANG=C.UTF-8", "ORDER=" + string(encoded),
		"REPOSITORY=" + absolute(t, "../.."), "DRIVER=" + absolute(t, "testdata/rewind.lua"),
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	var exit *exec.ExitError
	killed := errors.As(err, &exit) && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
	if err != nil && (!killed || order.Fault != "kill") {
		t.Fatalf("from step %d: %v\n%s\n%s", order.Step, err, output, &stderr)
	}
	recovered := false
	for text := range bytes.Lines(output) {
		var line struct {
			Message, Left, What string
			Recovered           bool
			Step                int
			Lived               *survival
		}
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		switch {
		case line.Left != "":
			messages = append(messages, "left "+line.Left)
			recovered = true
		case line.Recovered:
			recovered = true
		case !recovered:
			messages = append(messages, line.Message)
		case line.Lived != nil && len(attempts) > 0 && attempts[len(attempts)-1].step == line.Step:
			attempts[len(attempts)-1].lived = line.Lived
		case line.Step > 0:
			attempts = append(attempts, attempt{line.Step, line.What, line.Lived})
		}
	}
	return messages, attempts
}

func (a attempt) complain(t *testing.T, when string, faults []string) {
	t.Helper()
	if len(faults) > 0 {
		t.Errorf("step %d (%s), %s:\n%s", a.step, a.what, when, strings.Join(faults, "\n"))
	}
}

func (a attempt) root(order rewindOrder) string {
	return filepath.Join(order.Projects, fmt.Sprint(a.step))
}

func (a attempt) hasMoved(t *testing.T, order rewindOrder) bool {
	t.Helper()
	session, err := os.ReadFile(a.root(order) + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Count(session, []byte("\n")) == 3
}

// treeFaults compares the whole project with the one that goes with its conversation.
func (a attempt) treeFaults(t *testing.T, order rewindOrder) []string {
	t.Helper()
	found := readTree(t, a.root(order))
	moved := a.hasMoved(t, order)
	var faults []string
	for _, path := range order.Project {
		present := found[path.Path]
		delete(found, path.Path)
		wanted := path.Before
		if moved {
			wanted = path.withTyping(path.After)
		} else if saved := path.withTyping(wanted); present.String() == saved.String() {
			wanted = saved // Typing that the rewind has saved is not taken out of the file again.
		}
		if present.String() != wanted.String() {
			faults = append(faults, fmt.Sprintf("%s is %.80s, not %.80s", path.Path, present, wanted))
		}
		if path.Linked != "" && !path.Parted && !isSameFile(a.root(order), path.Path, path.Linked) {
			faults = append(faults, path.Path+" is no hard link any more")
		}
	}
	for _, stray := range slices.Sorted(maps.Keys(found)) {
		faults = append(faults, stray+" is left behind")
	}
	return faults
}

// survivalFaults holds a Neovim that lived to what it said, and to the text in its buffers.
func (a attempt) survivalFaults(t *testing.T, order rewindOrder) []string {
	t.Helper()
	if a.lived == nil {
		return nil
	}
	var faults []string
	moved := a.hasMoved(t, order)
	if moved != (a.lived.Problem == "") || a.what == "" && moved == order.InRecovery {
		faults = append(faults, fmt.Sprintf("the conversation has moved: %t, but the problem is %q", moved, a.lived.Problem))
	}
	if a.lived.Stuck == "" {
		faults = append(faults, a.treeFaults(t, order)...)
	} else if order.Fault != "full" && !order.InRecovery {
		faults = append(faults, "nothing kept it from putting back "+a.lived.Stuck)
	}
	found := readTree(t, a.root(order))
	for _, path := range order.Project {
		buffer := a.lived.Buffers[path.Path]
		stored := ""
		if found[path.Path] != nil {
			stored = string(found[path.Path].Bytes)
		}
		if path.Typed != "" && !strings.HasSuffix(buffer.Text, path.Typed+"\n") {
			faults = append(faults, fmt.Sprintf("the typing is gone from the buffer of %s: %q", path.Path, buffer.Text))
		} else if path.Loaded && !buffer.Modified && buffer.Text != stored {
			faults = append(faults, fmt.Sprintf("the buffer of %s passes for saved with %.80q", path.Path, buffer.Text))
		}
	}
	return faults
}

func isSameFile(root, name, other string) bool {
	first, firstErr := os.Stat(filepath.Join(root, name))
	second, secondErr := os.Stat(filepath.Join(root, other))
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func readTree(t *testing.T, root string) map[string]*node {
	t.Helper()
	found := map[string]*node{}
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == root {
			return err
		}
		name := strings.TrimPrefix(path, root+"/")
		switch {
		case info.IsDir():
			found[name] = folderOf(info.Mode().Perm())
			return nil
		case info.Mode().IsRegular():
			content, err := os.ReadFile(path)
			found[name] = fileOf(info.Mode().Perm(), string(content))
			return err
		}
		target, err := os.Readlink(path)
		found[name] = linkTo(target)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
