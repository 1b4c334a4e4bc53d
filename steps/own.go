package steps

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pivi/harness/neovim"
	"pivi/internal/files/bounded"
)

const maxOwnFileMiB = 4

var (
	//go:embed lua/own.lua
	ownLua string
	//go:embed lua/own_describe.lua
	ownDescribeLua string
	//go:embed lua/own_call.lua
	ownCallLua string
)

const (
	ownRequire  = `local steps = require("pivi-e2e.steps.v1")`
	callReadied = `require("pivi-e2e.step")()`
)

type ownFile struct{ path, source string }

// ownStep is a definition in a file of the user's, as lua/own.lua describes it.
type ownStep struct {
	Kind, Pattern, Description string
	Line                       int
	Steps                      []listed

	file ownFile
	// index is its place in the file, from 1.
	index int
}

func (o *ownStep) location() string { return fmt.Sprintf("%s:%d", o.file.path, o.Line) }

// Load reads Lua files of the user's own steps. A bare Neovim runs each one, for up to timeout.
func Load(ctx context.Context, nvim string, timeout time.Duration, paths []string) (registry Registry, err error) {
	for _, path := range paths {
		source, err := bounded.ReadFile(path, maxOwnFileMiB)
		if err != nil {
			return registry, err
		}
		file := ownFile{path, strings.TrimPrefix(string(source), "\uFEFF")}
		defined, err := file.describe(ctx, nvim, timeout)
		if err != nil {
			return registry, fmt.Errorf("--steps %s: %w", path, err)
		}
		for i, step := range defined {
			step.file = file
			step.index = i + 1
			if err := registry.add(step); err != nil {
				return registry, fmt.Errorf("%s: %w", step.location(), err)
			}
		}
	}
	return registry, registry.linkLists()
}

func (f ownFile) describe(ctx context.Context, nvim string, timeout time.Duration) ([]*ownStep, error) {
	home, err := os.MkdirTemp("", "pivi-steps-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	script := filepath.Join(home, "describe.lua")
	loader := filepath.Join(home, "own.lua")
	saved := filepath.Join(home, "answer.json")
	if err := errors.Join(os.WriteFile(script, []byte(ownDescribeLua), 0o600), os.WriteFile(loader, []byte(ownLua), 0o600)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	command := exec.CommandContext(ctx, nvim, "--clean", "-l", script, loader, f.path, saved)
	command.Dir = home
	command.Stdin = strings.NewReader(f.source)
	command.WaitDelay = time.Second
	command.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH")}
	output, runErr := command.CombinedOutput()
	data, err := os.ReadFile(saved)
	if err != nil {
		return nil, fmt.Errorf("the file did not run to its end; outside its functions it should only define steps: %w",
			errors.Join(ctx.Err(), runErr, errors.New(string(output))))
	}
	var answer struct {
		Error string
		Steps []*ownStep
	}
	switch err := json.Unmarshal(data, &answer); {
	case err != nil:
		return nil, err
	case strings.Contains(answer.Error, "module '"):
		return nil, fmt.Errorf("%s\nStart the file with %s, and require your plugin inside a step's function", answer.Error, ownRequire)
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	case len(answer.Steps) == 0:
		return nil, fmt.Errorf("the file defines no step; start it with %s, and call steps.action, steps.check or steps.list", ownRequire)
	}
	return answer.Steps, nil
}

var (
	samples        = strings.NewReplacer("{string}", `"text"`, "{code}", `"code"`, "{int}", "2", "(s)", "s", "(es)", "es")
	strayArgument  = regexp.MustCompile(`\{\w*\}|"\{\w+\}"`)
	leadingKeyword = regexp.MustCompile(`^(Given|When|Then|And|But) +`)
)

func (r *Registry) add(step *ownStep) error {
	pattern := strings.TrimSpace(step.Pattern)
	p := compile("Your own, from "+step.file.path, definition{Pattern: pattern, Example: samples.Replace(pattern), Description: step.Description})
	p.own = step
	if pattern == "" || leadingKeyword.MatchString(pattern) {
		return errors.New("a pattern is a step's words, without a keyword such as Given")
	}
	for _, argument := range strayArgument.FindAllString(pattern, -1) {
		if !slices.Contains([]string{"{string}", "{code}", "{int}"}, argument) {
			return fmt.Errorf("%s is not an argument; write {string}, {code} or {int}, with no quotes around it", argument)
		}
	}
	for _, other := range r.all() {
		if other.expression.MatchString(p.Example) || p.expression.MatchString(other.Example) {
			return fmt.Errorf("`%s` clashes with %s; reword it", pattern, other.title())
		}
	}
	r.own = append(r.own, p)
	return nil
}

// call runs the step's function in the editor: an action once, a check until it passes.
func (o *ownStep) call(s *Scenario, arguments []any) error {
	ready := func(ctx context.Context, editor *neovim.Editor) error {
		return editor.Lua(ctx, ownCallLua, nil, ownLua, o.file.path, o.file.source, o.index, arguments)
	}
	if o.Kind == "check" {
		return s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
			if err := ready(ctx, editor); err != nil {
				return err
			}
			return withoutTraceback(editor.Lua(ctx, callReadied, nil))
		})
	}
	return s.withEditor(func(editor *neovim.Editor) error {
		if err := ready(s.ctx, editor); err != nil {
			return err
		}
		return withoutTraceback(editor.Perform(s.ctx, callReadied))
	})
}

// withoutTraceback leaves the user's own file, line and message. The traceback is the harness's.
func withoutTraceback(err error) error {
	if raised, ok := errors.AsType[*neovim.LuaError](err); ok {
		message, _, _ := strings.Cut(raised.Message, "\nstack traceback:")
		return &neovim.LuaError{Message: strings.TrimPrefix(message, "Lua: ")}
	}
	return err
}
