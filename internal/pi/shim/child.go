package shim

import (
	"bytes"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"pivi/internal/pi/pirpc"
	"pivi/internal/proc/procs"
)

// Record is a line that went to Pi or came from it.
type Record struct {
	At   time.Time
	ToPi bool
	Type string
	Line []byte
}

// Child is one Pi in RPC mode.
type Child struct {
	Pid int
	// Args are the arguments as the caller gave them.
	Args []string

	handle                *os.Process
	files                 []*os.File
	stdin                 *os.File
	input, output, errors pump
	writing               sync.Mutex
	workers               sync.WaitGroup
	beforeCommand         func(kind string)
	changed               func()

	mu       sync.Mutex
	records  []Record
	stderr   []byte
	activity activity
	closing  bool
	stopped  bool
	probe    probe
}

func relay(call Invocation, caller, pi []*os.File, beforeCommand func(kind string), changed func()) *Child {
	handle, _ := os.FindProcess(call.Pid) // It cannot fail on Unix.
	c := &Child{
		Pid: call.Pid, Args: call.Args, handle: handle, beforeCommand: beforeCommand, changed: changed,
		files: slices.Concat(caller, pi), stdin: pi[0], probe: probe{answered: -1}, activity: activity{tools: map[string]string{}},
		input: pump{source: caller[0]}, output: pump{source: pi[1]}, errors: pump{source: pi[2]},
	}
	c.workers.Go(func() {
		c.input.run(true, c.toPi, changed)
		c.Stop()
	})
	c.workers.Go(func() {
		c.output.run(true, func(line []byte) error { return c.fromPi(line, caller[1]) }, changed)
		_ = caller[1].Close()
		c.closeInput()
	})
	c.workers.Go(func() {
		c.errors.run(false, func(text []byte) error {
			c.mu.Lock()
			c.stderr = append(c.stderr, text...)
			c.mu.Unlock()
			_, _ = caller[2].Write(text) // It is recorded even if the caller has stopped reading.
			return nil
		}, changed)
		_ = caller[2].Close()
		changed()
	})
	return c
}

// Records returns the lines of both directions, oldest first.
func (c *Child) Records() []Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.records)
}

// Stderr returns all that Pi has written to its standard error.
func (c *Child) Stderr() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.stderr)
}

// LastHeard is the time of the last record in either direction, or the zero time.
func (c *Child) LastHeard() (at time.Time) {
	if records := c.Records(); len(records) > 0 {
		at = records[len(records)-1].At
	}
	return at
}

// HasAnswered reports whether Pi has got as far as to answer a command.
func (c *Child) HasAnswered() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.probe.answered >= 0 || slices.ContainsFunc(c.records, func(record Record) bool { return record.Type == "response" })
}

// Stop closes Pi's input, which asks it to exit.
func (c *Child) Stop() {
	alive := procs.Alive(c.Pid)
	c.mu.Lock()
	c.stopped = c.stopped || (alive && !c.closing)
	c.mu.Unlock()
	c.closeInput()
}

// WasStopped reports whether Pi was asked to exit before it did.
func (c *Child) WasStopped() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stopped
}

func (c *Child) closeInput() {
	c.mu.Lock()
	c.closing = true
	c.mu.Unlock()
	_ = c.stdin.Close()
	c.changed()
}

// Kill sends Pi SIGKILL.
func (c *Child) Kill() error { return c.handle.Kill() }

// Alive reports whether Pi's process exists.
func (c *Child) Alive() bool { return c.handle.Signal(syscall.Signal(0)) == nil }

// Gone reports whether Pi has ended, its parent knows, and its output has been passed on.
func (c *Child) Gone() bool {
	return !c.Alive() && c.output.quiet() && c.errors.quiet()
}

// Close stops relaying. The records stay.
func (c *Child) Close() {
	closeAll(c.files)
	c.workers.Wait()
}

func (c *Child) toPi(line []byte) error {
	if c.beforeCommand != nil {
		c.beforeCommand(pirpc.Parse(line).Type)
	}
	// A probe that vouches for this record must not overtake it.
	c.writing.Lock()
	defer c.writing.Unlock()
	c.note(line, true)
	c.write(line)
	return nil
}

// write ignores a Pi that has ended: the caller learns of that from the exit.
func (c *Child) write(line []byte) { _, _ = c.stdin.Write(line) }

func (c *Child) fromPi(line []byte, caller *os.File) error {
	if noise, _, isProbe := bytes.Cut(line, []byte(probeOpening+`,"type":"response"`)); isProbe {
		defer c.probeAnswered(line[len(noise):])
		if line = noise; len(line) == 0 {
			return nil
		}
	}
	c.note(line, false)
	_, err := caller.Write(line)
	if err != nil {
		c.Stop() // A caller that no longer reads has no use for its Pi.
	}
	return err
}

func (c *Child) note(line []byte, toPi bool) {
	record := pirpc.Parse(line)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records = append(c.records, Record{At: time.Now(), ToPi: toPi, Type: record.Type, Line: record.Raw})
	if toPi {
		c.activity.sent(record)
		c.probe.behindReply = c.probe.behindReply || record.Type == "extension_ui_response"
	} else {
		c.activity.received(record)
	}
}

func (c *Child) probeAnswered(line []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.probe.end(line)
}

// sendProbe is called with the lock held.
func (c *Child) sendProbe(stamp int) {
	if c.probe.begin(stamp) {
		c.workers.Go(func() {
			c.writing.Lock()
			defer c.writing.Unlock()
			c.write([]byte(probeOpening + `,"type":"get_state"}` + "\n"))
		})
	}
}
