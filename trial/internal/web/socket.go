package web

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"syscall"

	"github.com/coder/websocket"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

var (
	firstSize = pty.Winsize{Cols: 40, Rows: 8}
	leastSize = pty.Winsize{Cols: 20, Rows: 4}
	mostSize  = pty.Winsize{Cols: 200, Rows: 60}
)

// message is what the page sends: keys, a size, or that the user quits.
// It is sent the terminal's bytes, and then the exit code as the reason for closing.
type message struct {
	Keys          string
	Columns, Rows uint16
	Quit          bool
}

func (s *server) socket(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1 {
		http.Error(w, "Refused: a wrong token. Open the whole address that this run of pi-trial printed.", http.StatusForbidden)
		return
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		http.Error(w, fmt.Sprintf("Limit reached: %d trials at once. Close one first.", maxTrials), http.StatusServiceUnavailable)
		return
	}
	if !s.running.TryRLock() {
		http.Error(w, "The server is stopping.", http.StatusServiceUnavailable)
		return
	}
	defer s.running.RUnlock()
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxMessage)
	s.bridge(r.Context(), conn)
}

// bridge runs a trial until it exits. If the user quits, or the connection or the server ends, the trial is hung up on,
// and cleans up.
func (s *server) bridge(ctx context.Context, conn *websocket.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	child := exec.CommandContext(ctx, s.child[0], s.child[1:]...)
	child.Env = append(os.Environ(), PageVariable+"=1")
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGHUP) }
	child.WaitDelay = waitLimit
	// Should this process be killed, its end of the terminal closes, which is a hang-up too.
	terminal, err := pty.StartWithSize(child, &firstSize)
	if err != nil {
		_ = conn.Close(websocket.StatusInternalError, fmt.Sprintf("%.100s", "The trial could not start: "+err.Error()))
		return
	}
	defer terminal.Close()
	go func() {
		defer hangUp()
		relayInput(conn, terminal)
	}()
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		relayOutput(conn, terminal, hangUp)
	}()
	_ = child.Wait() // The exit code says it all.
	<-relayed
	_ = conn.Close(websocket.StatusNormalClosure, fmt.Sprint("exit ", child.ProcessState.ExitCode()))
}

func relayInput(conn *websocket.Conn, terminal *os.File) {
	for {
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data, &m) != nil {
			_ = conn.Close(websocket.StatusUnsupportedData, "A message must be JSON, with keys or a size.")
			return
		}
		if m.Quit {
			return
		}
		// Both fail only once the trial has exited, which the other direction reports.
		if m.Columns > 0 && m.Rows > 0 {
			_ = resize(terminal, min(max(m.Columns, leastSize.Cols), mostSize.Cols), min(max(m.Rows, leastSize.Rows), mostSize.Rows))
		}
		_, _ = terminal.WriteString(m.Keys)
	}
}

// resize goes through Control, which is safe while another goroutine closes the terminal.
func resize(terminal *os.File, columns, rows uint16) error {
	raw, err := terminal.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Control(func(fd uintptr) {
		_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: columns, Row: rows})
	})
}

// relayOutput reads on when the page has gone, so that the trial never blocks on a write while it cleans up.
func relayOutput(conn *websocket.Conn, terminal *os.File, lost func()) {
	buffer := make([]byte, maxMessage)
	for {
		size, err := terminal.Read(buffer)
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), waitLimit)
		if conn.Write(ctx, websocket.MessageBinary, buffer[:size]) != nil {
			lost()
		}
		cancel()
	}
}
