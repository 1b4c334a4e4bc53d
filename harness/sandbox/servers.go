package sandbox

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
)

// servers are the harness's own on loopback ports, for one sandbox.
type servers struct {
	mu    sync.Mutex
	all   []*http.Server
	ports []int
}

// ServeHTTP serves on a new loopback port until EndAll, and returns its HOST:PORT.
func (p *Programs) ServeHTTP(handler http.Handler) (address string, err error) {
	return p.serveOnLoopback(handler, (*http.Server).Serve)
}

// ServeHTTPS is ServeHTTP over TLS.
func (p *Programs) ServeHTTPS(handler http.Handler, config *tls.Config) (address string, err error) {
	return p.serveOnLoopback(handler, func(server *http.Server, listener net.Listener) error {
		server.TLSConfig = config
		return server.ServeTLS(listener, "", "")
	})
}

func (p *Programs) serveOnLoopback(handler http.Handler, serve func(*http.Server, net.Listener) error) (address string, err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	bound, _ := listener.Addr().(*net.TCPAddr)
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)} //nolint:gosec // A scenario's deadlines bound its clients.
	p.servers.mu.Lock()
	defer p.servers.mu.Unlock()
	p.servers.all = append(p.servers.all, server)
	p.servers.ports = append(p.servers.ports, bound.Port)
	p.serving.Go(func() { _ = serve(server, listener) }) // It ends only by Close.
	return bound.String(), nil
}

// Serves reports whether ServeHTTP or ServeHTTPS has opened this port. Any goroutine may call it.
func (p *Programs) Serves(port int) bool {
	p.servers.mu.Lock()
	defer p.servers.mu.Unlock()
	return slices.Contains(p.servers.ports, port)
}

func (s *servers) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, server := range s.all {
		_ = server.Close()
	}
}
