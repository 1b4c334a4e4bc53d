package shim

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// pump reads one stream, and can tell at any moment whether bytes are still on their way.
type pump struct {
	source *os.File

	mu      sync.Mutex
	holding bool
	done    bool
}

// run passes what it reads to deliver until the stream ends or deliver fails. With wholeLines it
// passes a line at a time. deliver may keep its argument.
func (p *pump) run(wholeLines bool, deliver func([]byte) error, changed func()) {
	defer func() {
		_ = p.source.Close()
		p.mu.Lock()
		p.done = true
		p.mu.Unlock()
	}()
	buffer := make([]byte, 64<<10)
	var partial []byte
	for {
		n := p.read(buffer)
		if n <= 0 {
			if len(partial) > 0 {
				_ = deliver(partial)
			}
			return
		}
		for piece := range bytes.Lines(buffer[:n]) {
			partial = append(partial, piece...)
			if wholeLines && piece[len(piece)-1] != '\n' {
				break
			}
			if deliver(partial) != nil {
				return
			}
			partial = nil
		}
		p.mu.Lock()
		p.holding = len(partial) > 0
		p.mu.Unlock()
		changed()
	}
}

// read takes bytes and notes that it has them in one step, so that quiet misses none.
func (p *pump) read(buffer []byte) (n int) {
	raw, err := p.source.SyscallConn()
	if err != nil {
		return 0
	}
	err = raw.Read(func(fd uintptr) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		var err error
		if n, err = syscall.Read(int(fd), buffer); errors.Is(err, syscall.EAGAIN) {
			return false
		}
		p.holding = true
		return true
	})
	if err != nil {
		return 0
	}
	return n
}

// quiet reports whether all that was written to the stream so far has been delivered.
func (p *pump) quiet() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done || p.holding {
		return p.done
	}
	raw, err := p.source.SyscallConn()
	if err != nil {
		return false
	}
	empty := false
	_ = raw.Control(func(fd uintptr) {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		empty = err == nil && ready == 0
	})
	return empty
}
