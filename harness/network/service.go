package network

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"pivi/harness/fault"
)

// largestBody bounds what is kept of one request.
const largestBody = 64 << 20

// Service stands in for an HTTP service.
type Service struct {
	origin    Origin
	listening Address
	note      func(text string)

	mu       sync.Mutex
	queues   []*queue
	requests []string
	misfits  []fault.Fault
}

// queue has the answers of one route, of which the first few have gone out.
type queue struct {
	route   route
	answers []Answer
	used    int
}

// Service returns the stand-in at an origin, or nil.
func (n *Network) Service(origin Origin) *Service {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, service := range n.services {
		if service.origin == origin {
			return service
		}
	}
	return nil
}

// HasAuthority reports whether programs that start now trust the certificates of stand-ins.
func (n *Network) HasAuthority() bool { return n.authority != nil }

// StandIn adds an answer to the stand-in at an origin, and starts that if need be.
func (n *Network) StandIn(origin Origin, answer Answer) (err error) {
	service := n.Service(origin)
	if service == nil {
		if service, err = n.startService(origin); err != nil {
			return fmt.Errorf("start the service at %q: %w", origin, err)
		}
	}
	service.add(answer)
	return nil
}

func (n *Network) startService(origin Origin) (*Service, error) {
	service := &Service{origin: origin, note: n.config.Note}
	address, err := n.serve(service)
	if err != nil {
		return nil, err
	}
	service.listening, _ = ParseAddress(address) // A listener wrote it.
	n.mu.Lock()
	n.services = append(n.services, service)
	n.mu.Unlock()
	return service, n.startProxy()
}

func (n *Network) serve(service *Service) (address string, err error) {
	programs := n.config.Sandbox.Programs
	if !service.origin.IsSecure() {
		return programs.ServeHTTP(service)
	}
	if n.authority == nil {
		if n.authority, err = newAuthority(n.config.Sandbox); err != nil {
			return "", err
		}
	}
	certificate, err := n.authority.issue(service.origin.address)
	if err != nil {
		return "", err
	}
	return programs.ServeHTTPS(service, &tls.Config{Certificates: []tls.Certificate{certificate}})
}

func (s *Service) add(answer Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.queues {
		if known.route.String() == answer.route.String() {
			known.answers = append(known.answers, answer)
			return
		}
	}
	s.queues = append(s.queues, &queue{route: answer.route, answers: []Answer{answer}})
}

// Requests returns each so far as text: its line, its headers, an empty line and its body.
func (s *Service) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	text := requestText(r, body)
	var answer Answer
	if tooLarge, is := errors.AsType[*http.MaxBytesError](err); is {
		answer = s.refuse(text, http.StatusRequestEntityTooLarge, fmt.Sprintf("a request's body is over %d MiB", tooLarge.Limit>>20))
	} else {
		answer = s.take(text, r.Method, r.URL)
	}
	s.note(fmt.Sprintf("%v answered %d to %.20000s", s.origin, answer.status, text))
	maps.Copy(w.Header(), answer.header)
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body) // A client may leave.
}

// requestText is the same for every version of HTTP.
func requestText(r *http.Request, body []byte) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\nHost: %s\n", r.Method, r.URL.RequestURI(), r.Host)
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		for _, value := range r.Header[name] {
			fmt.Fprintf(&text, "%s: %s\n", name, value)
		}
	}
	return text.String() + "\n" + string(body)
}

// take records a request, and returns the next answer of the route that fits with the most parameters.
func (s *Service) take(request, method string, target *url.URL) Answer {
	s.mu.Lock()
	var best *queue
	var routes []string
	for _, each := range s.queues {
		routes = append(routes, each.route.String())
		if each.route.fits(method, target) && (best == nil || len(each.route.query) > len(best.route.query)) {
			best = each
		}
	}
	if best == nil {
		s.mu.Unlock()
		return s.refuse(request, http.StatusNotImplemented, fmt.Sprintf("no answer fits %q; its routes are %q", method+" "+target.RequestURI(), routes))
	}
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	best.used = min(best.used+1, len(best.answers))
	return best.answers[best.used-1]
}

// refuse records a request that fails the run.
func (s *Service) refuse(request string, status int, why string) Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	misfit := fault.Fault{Source: s.name(), Text: why, At: time.Now()}
	if !slices.ContainsFunc(s.misfits, func(known fault.Fault) bool { return known.Text == why }) {
		s.misfits = append(s.misfits, misfit)
	}
	return Answer{status: status, body: "pivi-e2e: " + misfit.String()}
}

func (s *Service) name() string { return fmt.Sprintf("the service at %q", s.origin) }

func (s *Service) faults() []fault.Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	faults := slices.Clone(s.misfits)
	for _, each := range s.queues {
		for i := each.used; i < len(each.answers); i++ {
			faults = append(faults, fault.Fault{Source: s.name(), Text: fmt.Sprintf("answer %d to %q was never asked for", i+1, each.route)})
		}
	}
	return faults
}
