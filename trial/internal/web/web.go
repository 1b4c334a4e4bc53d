// Package web serves the trial's page, and joins each of its connections to a trial in a pseudo-terminal.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"pivi/internal/toolchain"
	"pivi/trial/internal/task"
)

// PageVariable is set for a trial that the page shows.
const PageVariable = "PI_TRIAL_PAGE"

const (
	maxTrials      = 4
	maxConnections = 64
	maxMessage     = 32 << 10
	// waitLimit is how long a peer may take to send a request, or to take output.
	waitLimit = 30 * time.Second
)

// Config says where to serve, and which trial.
type Config struct {
	Port int
	Live bool
	// Choice holds the flags for the model and the thinking level.
	Choice        []string
	Out, Progress io.Writer
}

type server struct {
	port    int
	token   string
	live    bool
	modules string   // where xterm.js is
	child   []string // the command of a trial
	slots   chan struct{}

	// running is read-locked by each trial.
	running sync.RWMutex
}

// Run serves until ctx ends, and returns once every trial has cleaned up.
func Run(ctx context.Context, config Config) error {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: config.Port})
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use: choose another with --port N, or any free one with --port 0", config.Port)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	s := &server{port: listener.Addr().(*net.TCPAddr).Port, token: rand.Text(), live: config.Live, slots: make(chan struct{}, maxTrials)}
	if err := s.prepare(ctx, config); err != nil {
		return err
	}
	if config.Live {
		fmt.Fprintln(config.Out, task.LiveNotice)
	}
	fmt.Fprintf(config.Out, "Open http://%s/#%s\nCtrl-C stops the server.\n", listener.Addr(), s.token)

	ctx, cancel := context.WithCancel(ctx)
	front := &http.Server{
		Handler: s.routes(), ReadTimeout: waitLimit, WriteTimeout: waitLimit, MaxHeaderBytes: maxMessage,
		BaseContext: func(net.Listener) context.Context { return ctx }, ConnState: boundConnections(),
	}
	context.AfterFunc(ctx, func() { _ = front.Close() })
	err = front.Serve(listener)
	cancel()
	s.running.Lock() // Never unlocked: no trial may start from here on.
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// prepare installs what is missing now, so that no connection has to wait for it.
func (s *server) prepare(ctx context.Context, config Config) error {
	tools, err := toolchain.ResolvePi(ctx, toolchain.Options{Progress: config.Progress})
	if err != nil {
		return err
	}
	cache, err := toolchain.OpenCache(config.Progress)
	if err != nil {
		return err
	}
	if s.modules, err = cache.Xterm(ctx, tools.Node); err != nil {
		return err
	}
	self, err := os.Executable()
	s.child = append([]string{self, "--terminal", fmt.Sprint("--live=", config.Live)}, config.Choice...)
	return err
}

func boundConnections() func(net.Conn, http.ConnState) {
	var open atomic.Int32
	return func(conn net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			if open.Add(1) > maxConnections {
				_ = conn.Close()
			}
		case http.StateClosed, http.StateHijacked:
			open.Add(-1)
		}
	}
}
