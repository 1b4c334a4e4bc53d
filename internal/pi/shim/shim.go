// Package shim stands in for the pi command, and watches the real Pi that it starts.
//
// The shim is this same binary. It asks its owner what to run and then becomes that program, so
// the caller's child is Pi itself. In RPC mode it first hands its standard streams to the owner,
// which relays and records them.
package shim

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"pivi/internal/proc/fdpass"
)

const (
	role       = "pivi-e2e-shim"
	socketName = ".shim.sock"
	selfName   = ".shim"
	streams    = 3
)

// Invocation is how the shim was called.
type Invocation struct {
	Pid  int
	Args []string
	Env  []string
}

// Launch is what the shim becomes.
type Launch struct {
	Argv []string
	Env  []string
	// Relay sends the standard streams through the owner.
	Relay bool
	// BeforeCommand, if set, gets the type of each relayed record on its way to Pi. It stays with the owner.
	BeforeCommand func(kind string) `json:"-"`
}

// Install puts a pi command in dir, and returns the listener that it calls.
func Install(dir string) (*net.UnixListener, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The link keeps the #! line short and free of spaces. The kernel passes the script's path,
	// so the shim finds its socket even with an empty environment.
	link := filepath.Join(dir, selfName)
	if err := os.Symlink(self, link); err != nil {
		return nil, err
	}
	// A fork while the script is open for writing would make running it fail as "text file busy".
	syscall.ForkLock.RLock()
	err = os.WriteFile(filepath.Join(dir, "pi"), fmt.Appendf(nil, "#!%s %s\n", link, role), 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: filepath.Join(dir, socketName)})
}

// Accept serves one shim. It passes a relayed Pi to adopt before that Pi starts.
func Accept(conn *net.UnixConn, decide func(Invocation) Launch, changed func(), adopt func(*Child)) error {
	defer func() { _ = conn.Close() }()
	var call Invocation
	callers, err := fdpass.Receive(conn, &call)
	if err != nil {
		return err
	}
	launch := decide(call)
	if !launch.Relay || len(callers) != streams {
		fdpass.Close(callers)
		return fdpass.Send(conn, launch)
	}
	var ours, theirs []*os.File
	defer func() { closeAll(theirs) }()
	for fd := range streams {
		near, far, err := os.Pipe()
		if err != nil {
			fdpass.Close(callers)
			closeAll(ours)
			return err
		}
		if fd == 0 {
			near, far = far, near
		}
		ours = append(ours, near)
		theirs = append(theirs, far)
	}
	adopt(relay(call, pollable(callers), ours, launch.BeforeCommand, changed))
	return fdpass.Send(conn, launch, theirs...)
}

// pollable wraps descriptors so that closing one interrupts a read or a write.
func pollable(fds []int) []*os.File {
	files := make([]*os.File, len(fds))
	for i, fd := range fds {
		_ = syscall.SetNonblock(fd, true)
		files[i] = os.NewFile(uintptr(fd), "stream of Pi's caller")
	}
	return files
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Doing this in init lets every binary that links this package act as the shim, test binaries too.
func init() {
	if len(os.Args) < 3 || os.Args[1] != role {
		return
	}
	err := becomePi(os.Args[2], os.Args[3:])
	fmt.Fprintln(os.Stderr, "pivi-e2e could not start Pi:", err)
	os.Exit(127)
}

func becomePi(script string, args []string) error {
	script, err := filepath.EvalSymlinks(script)
	if err != nil {
		return err
	}
	socket := filepath.Join(filepath.Dir(script), socketName)
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket})
	if err != nil {
		return err
	}
	call := Invocation{Pid: os.Getpid(), Args: args, Env: os.Environ()}
	if err := fdpass.Send(conn, call, os.Stdin, os.Stdout, os.Stderr); err != nil {
		return err
	}
	var launch Launch
	fds, err := fdpass.Receive(conn, &launch)
	for stream, fd := range fds {
		err = errors.Join(err, unix.Dup2(fd, stream))
	}
	if err != nil {
		return err
	}
	return syscall.Exec(launch.Argv[0], launch.Argv, launch.Env)
}
