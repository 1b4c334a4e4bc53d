package trial

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"pivi/trial/internal/trialtest"
)

// tab is a connection, as the page makes it.
type tab struct {
	*websocket.Conn
	t      *testing.T
	output trialtest.Output
	closed chan error
}

func connect(t *testing.T, host, token string) *tab {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), "ws://"+host+"/socket?token="+token, nil)
	trialtest.Must(t, err)
	c := &tab{Conn: conn, t: t, closed: make(chan error, 1)}
	t.Cleanup(func() { _ = conn.CloseNow() })
	go func() {
		for {
			_, data, err := conn.Read(context.Background())
			if err != nil {
				c.closed <- err
				return
			}
			_, _ = c.output.Write(data)
		}
	}()
	return c
}

func (c *tab) send(message string) {
	c.t.Helper()
	trialtest.Must(c.t, c.Write(c.t.Context(), websocket.MessageText, []byte(message)))
}

func (c *tab) isClosedWith(want string) {
	c.t.Helper()
	select {
	case err := <-c.closed:
		if !strings.Contains(err.Error(), want) {
			c.t.Errorf("closed with %q, want %q", err, want)
		}
	case <-time.After(trialtest.WaitLimit):
		c.t.Fatalf("the connection stays open:\n%s", &c.output)
	}
}

// ask sends a request for a WebSocket to the server at host, and returns the status and the text of the answer.
func ask(t *testing.T, host, path string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+host+path, nil)
	trialtest.Must(t, err)
	for _, header := range append(headers, "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==") {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	trialtest.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response.Status
	}
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func TestWhatTheServerRefuses(t *testing.T) {
	p := newProgram(t)
	host, token := p.serve()
	socket := "/socket?token=" + token
	port := strings.TrimPrefix(host, "127.0.0.1")
	for _, test := range []struct{ path, header, want string }{
		{"/", "Host: localhost" + port, "200 <!doctype html>"},
		{"/", "Host: foreign.invalid" + port, "403 Refused: a foreign Host"},
		{socket, "Host: 127.0.0.1.invalid" + port, "403 Refused: a foreign Host"},
		{socket, "Host: 127.0.0.1", "403 Refused: a foreign Host"},
		{socket, "Origin: http://foreign.invalid", "403 Refused: a foreign Origin"},
		{socket, "Origin: http://127.0.0.1:1", "403 Refused: a foreign Origin"},
		{socket, "Origin: null", "403 Refused: a foreign Origin"},
		{"/socket", "Origin: http://" + host, "403 Refused: a wrong token"},
		{socket + "A", "Origin: http://" + host, "403 Refused: a wrong token"},
		{"/xterm/package.json", "Origin: http://" + host, "404"},
		{"/", "Cookie: " + strings.Repeat("x", 40<<10), "431"},
	} {
		if got := ask(t, host, test.path, test.header); !strings.HasPrefix(got, test.want) || strings.Contains(got, token) {
			t.Errorf("%s with %.60q gave %.200q, want %q and no token", test.path, test.header, got, test.want)
		}
	}
	if copies := p.folder.Copies(); len(copies) > 0 {
		t.Errorf("a refused request made %q", copies)
	}
}

func TestTheLimitOnConnections(t *testing.T) {
	host, _ := newProgram(t).serve()
	var conns []net.Conn
	for range 65 {
		conn, err := net.Dial("tcp", host)
		trialtest.Must(t, err)
		defer conn.Close()
		trialtest.Must(t, conn.SetDeadline(time.Now().Add(trialtest.WaitLimit)))
		conns = append(conns, conn)
	}
	for i, want := range map[int]bool{63: true, 64: false} {
		fmt.Fprintf(conns[i], "GET / HTTP/1.1\r\nHost: %s\r\n\r\n", host)
		if _, err := conns[i].Read(make([]byte, 1)); (err == nil) != want {
			t.Errorf("connection %d: %v", i+1, err)
		}
	}
}

func TestTheLimitsOnTrialsAndMessages(t *testing.T) {
	p := newProgram(t)
	host, token := p.serve()
	tabs := []*tab{connect(t, host, token), connect(t, host, token), connect(t, host, token), connect(t, host, token)}
	trialtest.InOrder(t, ask(t, host, "/socket?token="+token), "503 Limit reached: 4 trials at once")
	tabs[0].send("not JSON")
	tabs[0].isClosedWith("A message must be JSON")
	tabs[1].send(`{"keys": "` + strings.Repeat("x", 32<<10) + `"}`)
	tabs[1].isClosedWith("StatusMessageTooBig")
	tabs[2].output.Await(t, "[ready 1/2]")
	tabs[3].output.Await(t, "[ready 1/2]")
	if !trialtest.Eventually(func() bool { return len(p.folder.Copies()) == 2 }) {
		t.Fatalf("two trials have the copies %q", p.folder.Copies())
	}

	trialtest.Must(t, p.cmd.Process.Signal(os.Interrupt))
	p.exits(0)
	if left := p.folder.Copies(); len(left) > 0 {
		t.Errorf("the server has exited before %q went", left)
	}
	tabs[2].isClosedWith("exit 130")
}

func TestADroppedConnectionOrAKilledServerInMidTest(t *testing.T) {
	p := newProgram(t)
	host, token := p.serve()
	for _, end := range []func(*tab) error{(*tab).CloseNow, func(*tab) error { return p.cmd.Process.Kill() }} {
		c := connect(t, host, token)
		c.output.Await(t, "[ready 1/2]")
		p.setSource(endless)
		c.send(`{"keys": "\r"}`)
		p.folder.AwaitTestRun()
		trialtest.Must(t, end(c))
		p.folder.AwaitEmpty()
	}
}
