package network

import (
	"cmp"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"sync"
)

// proxyVariables have both spellings, since programs differ. By the last, node/guard.cjs knows the proxy as the scenario's.
var proxyVariables = []string{"http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "PIVI_E2E_PROXY"}

var defaultPorts = map[string]int{"http": 80, "https": 443}

// startProxy sends the programs that start from now on through the judge, if they heed the variables.
func (n *Network) startProxy() error {
	if n.proxied {
		return nil
	}
	address, err := n.config.Sandbox.Programs.ServeHTTP(http.HandlerFunc(n.proxy))
	if err != nil {
		return err
	}
	for _, name := range proxyVariables {
		n.config.Sandbox.Setenv(name, "http://"+address)
	}
	n.proxied = true
	return nil
}

func (n *Network) proxy(w http.ResponseWriter, r *http.Request) {
	if r.URL.Host == "" {
		http.Error(w, "pivi-e2e: this is the scenario's proxy", http.StatusBadRequest)
		return
	}
	port, _ := strconv.Atoi(r.URL.Port()) // A URL's port has only digits, or is empty.
	try := attempt{kind: overTCP, address: addressOf(r.URL.Hostname(), cmp.Or(port, defaultPorts[r.URL.Scheme]))}
	try.source, _ = ParseAddress(r.RemoteAddr) // The server wrote it.
	if r.Method != http.MethodConnect {
		try.url = r.URL.Redacted()
	}
	target, refusal := n.judge(try)
	switch {
	case refusal == nil && r.Method == http.MethodConnect:
		tunnel(n.life, w, target)
	case refusal == nil:
		forward(w, r, target)
	case r.Method == http.MethodConnect:
		http.Error(w, refusal.Error(), http.StatusForbidden)
	default:
		hangUp()
	}
}

// hangUp is how a plain request fails. Its client would take any status for the server's own.
func hangUp() { panic(http.ErrAbortHandler) }

func forward(w http.ResponseWriter, r *http.Request, target Address) {
	(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) { request.Out.URL.RawQuery = r.URL.RawQuery },
		Transport: &http.Transport{
			DisableKeepAlives: true, DisableCompression: true,
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, target) },
		},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		ErrorHandler:  func(http.ResponseWriter, *http.Request, error) { hangUp() },
	}).ServeHTTP(w, r)
}

func dial(ctx context.Context, target Address) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", target.String())
}

// tunnel passes bytes both ways until both sides have finished, or ctx has ended.
func tunnel(ctx context.Context, w http.ResponseWriter, target Address) {
	server, err := dial(ctx, target)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		hangUp()
	}
	defer client.Close()
	defer context.AfterFunc(ctx, func() {
		_ = client.Close()
		_ = server.Close()
	})()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") // A client that has gone ends the copies too.
	var upstream sync.WaitGroup
	upstream.Go(func() { pour(server, buffered.Reader) })
	pour(client, server)
	upstream.Wait()
}

// pour passes the end of the stream on, however it came.
func pour(to net.Conn, from io.Reader) {
	_, _ = io.Copy(to, from)
	if tcp, ok := to.(*net.TCPConn); ok {
		_ = tcp.CloseWrite()
	}
}
