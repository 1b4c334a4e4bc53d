// Package standin makes programs that give scripted answers, and records their calls.
//
// A stand-in is this same binary, started by a script's #! line. It asks its owner what to answer.
package standin

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"pivi/internal/proc/fdpass"
	"pivi/internal/proc/shell"
)

// unanswered is the exit code of a call that no answer fits.
const unanswered = 127

// Answer is what a stand-in does.
type Answer struct {
	// When is a part of the arguments of the calls that it is for. If it is empty, it is for all others.
	When string
	// Text goes to standard output, or to standard error if Code is not 0.
	Text string
	Code int
}

// Call is one start of a stand-in.
type Call struct {
	Program string
	Args    []string
	// Input is empty unless the stand-in reads it.
	Input string
}

// Has reports whether the arguments, with a space between each two, hold the text.
func (c Call) Has(text string) bool { return strings.Contains(strings.Join(c.Args, " "), text) }

// String is the call as one would type it.
func (c Call) String() string {
	words := []string{c.Program}
	for _, arg := range c.Args {
		words = append(words, shell.Quote(arg))
	}
	return strings.Join(words, " ")
}

type program struct {
	answers    []Answer
	readsInput bool
	calls      []Call
}

// Set is the stand-ins of one folder. It is safe for concurrent use.
type Set struct {
	dir    string
	called func(Call, Answer)

	mu       sync.Mutex
	programs map[string]*program
	// misfits are the calls that no answer fitted.
	misfits []Call
}

// NewSet returns a set with no program yet. Each connection to the listener must be passed to Serve.
func NewSet(dir string, called func(Call, Answer)) (*Set, net.Listener, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	// The link keeps the #! line short and free of spaces.
	if err := os.Symlink(self, filepath.Join(dir, selfName)); err != nil {
		return nil, nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: filepath.Join(dir, socketName)})
	return &Set{dir: dir, called: called, programs: map[string]*program{}}, listener, err
}

// Add gives a program an answer, which comes before its earlier ones.
func (s *Set) Add(name string, answer Answer) error {
	return s.change(name, func(p *program) { p.answers = slices.Insert(p.answers, 0, answer) })
}

// ReadInput makes a program read its standard input. The others leave it alone, as it may be meant for another reader.
func (s *Set) ReadInput(name string) error {
	return s.change(name, func(p *program) { p.readsInput = true })
}

func (s *Set) change(name string, change func(*program)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.programs[name] == nil {
		if err := s.writeScript(name); err != nil {
			return err
		}
		s.programs[name] = &program{}
	}
	change(s.programs[name])
	return nil
}

func (s *Set) writeScript(name string) error {
	path := filepath.Join(s.dir, name)
	// A write to a link would reach the real program.
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("the sandbox has a program %q of its own; choose another name", name)
	}
	// A fork while the script is open for writing would make running it fail as "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, fmt.Appendf(nil, "#!%s %s\n", filepath.Join(s.dir, selfName), role), 0o700)
}

// Calls returns those of a program so far, oldest first.
func (s *Set) Calls(name string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.programs[name]; p != nil {
		return slices.Clone(p.calls)
	}
	return nil
}

// Serve answers one call. It is recorded before the caller has its answer, and also if the caller gives up.
func (s *Set) Serve(connection net.Conn) {
	defer func() { _ = connection.Close() }()
	conn, _ := connection.(*net.UnixConn)
	var call Call
	if _, err := fdpass.Receive(conn, &call); err != nil {
		return
	}
	s.mu.Lock()
	p := s.programs[call.Program]
	wantsInput := p != nil && p.readsInput
	s.mu.Unlock()
	if p == nil {
		return
	}
	var input []byte
	_ = exchange(conn, wantsInput, &input)
	call.Input = string(input)
	s.mu.Lock()
	p.calls = append(p.calls, call)
	answer, fits := p.answer(call)
	if !fits {
		s.misfits = append(s.misfits, call)
	}
	s.mu.Unlock()
	s.called(call, answer)
	_ = fdpass.Send(conn, answer)
}

// Unanswered returns the calls that no answer fitted.
func (s *Set) Unanswered() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.misfits)
}

func (p *program) answer(call Call) (_ Answer, found bool) {
	for _, fits := range []func(Answer) bool{
		func(a Answer) bool { return a.When != "" && call.Has(a.When) },
		func(a Answer) bool { return a.When == "" },
	} {
		if at := slices.IndexFunc(p.answers, fits); at >= 0 {
			return p.answers[at], true
		}
	}
	if len(p.answers) == 0 {
		return Answer{}, true
	}
	return Answer{Code: unanswered, Text: fmt.Sprintf("pivi-e2e: the scenario has no answer for: %.2000s\n", call)}, false
}
