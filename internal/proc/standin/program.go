package standin

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/term"

	"pivi/internal/proc/fdpass"
)

const (
	role       = "pivi-e2e-stand-in"
	socketName = ".stand-in.sock"
	selfName   = ".stand-in"

	// maxInput is what is kept of a call's input.
	maxInput = 8 << 20
	// inputPause is the silence after which an input that was left open counts as ended.
	inputPause = time.Second
)

// Doing this in init lets every binary that links this package act as a stand-in, test binaries too.
func init() {
	if len(os.Args) < 3 || os.Args[1] != role {
		return
	}
	answer, err := ask(os.Args[2], os.Args[3:])
	if err != nil {
		answer = Answer{Code: unanswered, Text: fmt.Sprintf("pivi-e2e could not stand in for %s: %v\n", os.Args[2], err)}
	}
	stream := os.Stdout
	if answer.Code != 0 {
		stream = os.Stderr
	}
	_, _ = io.WriteString(stream, answer.Text) // A caller need not listen.
	// os.Exit would make a race-detector build linger for a second.
	syscall.Exit(answer.Code)
}

// ask finds its socket beside the script, whose path the kernel passes, so it needs no environment.
func ask(script string, args []string) (answer Answer, err error) {
	if script, err = filepath.EvalSymlinks(script); err != nil {
		return answer, err
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: filepath.Join(filepath.Dir(script), socketName)})
	if err != nil {
		return answer, err
	}
	var wantsInput bool
	if err := exchange(conn, Call{Program: filepath.Base(script), Args: args}, &wantsInput); err != nil {
		return answer, err
	}
	var input []byte
	if wantsInput && !term.IsTerminal(syscall.Stdin) {
		input = readInput()
	}
	err = exchange(conn, input, &answer)
	return answer, err
}

func exchange(conn *net.UnixConn, message, reply any) error {
	if err := fdpass.Send(conn, message); err != nil {
		return err
	}
	_, err := fdpass.Receive(conn, reply)
	return err
}

func readInput() (input []byte) {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		for {
			chunk := make([]byte, 64<<10)
			n, err := os.Stdin.Read(chunk)
			if err != nil {
				return
			}
			chunks <- chunk[:n]
		}
	}()
	for len(input) < maxInput {
		select {
		case chunk, open := <-chunks:
			if !open {
				return input
			}
			input = append(input, chunk...)
		case <-time.After(inputPause):
			return input
		}
	}
	return input[:maxInput]
}
