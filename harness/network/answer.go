package network

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	routeForm  = regexp.MustCompile(`^([A-Za-z]+) +(/[^\s#]*)$`)
	statusLine = regexp.MustCompile(`^HTTP/[\d.]+ (\d{3})\b`)
)

// route says which requests an answer fits.
type route struct {
	method, path string
	query        url.Values
}

func parseRoute(text string) (route, error) {
	parts := routeForm.FindStringSubmatch(text)
	if parts == nil {
		return route{}, fmt.Errorf(`the route %q must be a method and a path, such as "GET /v1/items"`, text)
	}
	path, query, _ := strings.Cut(parts[2], "?")
	path, pathErr := url.PathUnescape(path)
	values, queryErr := url.ParseQuery(query)
	if err := errors.Join(pathErr, queryErr); err != nil {
		return route{}, fmt.Errorf("the route %q: %w", text, err)
	}
	return route{strings.ToUpper(parts[1]), path, values}, nil
}

func (r route) String() string {
	return r.method + " " + (&url.URL{Path: r.path, RawQuery: r.query.Encode()}).String()
}

// fits allows parameters that the route does not name.
func (r route) fits(method string, target *url.URL) bool {
	given := target.Query()
	for name, values := range r.query {
		if slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(given[name], value) }) {
			return false
		}
	}
	return method == r.method && target.Path == r.path
}

// Answer is a stand-in's response to a route.
type Answer struct {
	route  route
	status int
	header http.Header
	body   string
}

// NewAnswer has a body, which is labelled as JSON if it is.
func NewAnswer(route string, status int, body string) (Answer, error) {
	return newAnswer(route, status, http.Header{}, body)
}

// ParseAnswer takes a whole response if the text starts with a status line, and else the body of a 200.
func ParseAnswer(route, text string) (Answer, error) {
	if !strings.HasPrefix(text, "HTTP/") {
		return NewAnswer(route, http.StatusOK, text)
	}
	first, rest, _ := strings.Cut(text, "\n")
	parts := statusLine.FindStringSubmatch(first)
	if parts == nil {
		return Answer{}, fmt.Errorf(`%q is no status line, such as "HTTP/1.1 404 Not Found"`, first)
	}
	status, _ := strconv.Atoi(parts[1]) // It has three digits.
	reader := bufio.NewReader(strings.NewReader(rest))
	header, err := textproto.NewReader(reader).ReadMIMEHeader()
	if err != nil && !errors.Is(err, io.EOF) {
		return Answer{}, fmt.Errorf("the response's headers must end with an empty line: %w", err)
	}
	for name := range header {
		if strings.Contains(name, " ") {
			return Answer{}, fmt.Errorf("the response's headers must end with an empty line: %q is no header's name", name)
		}
	}
	// Those of a pasted response no longer fit its body.
	header.Del("Content-Length")
	header.Del("Transfer-Encoding")
	body, _ := io.ReadAll(reader) // It reads from a string.
	return newAnswer(route, status, http.Header(header), string(body))
}

func newAnswer(routeText string, status int, header http.Header, body string) (Answer, error) {
	route, err := parseRoute(routeText)
	switch {
	case err != nil:
		return Answer{}, err
	case status < 200 || status > 599:
		return Answer{}, fmt.Errorf("the status %d is not from 200 to 599", status)
	case body != "" && (status == http.StatusNoContent || status == http.StatusNotModified):
		return Answer{}, fmt.Errorf("a response with the status %d cannot have a body", status)
	case header.Get("Content-Type") != "":
	case json.Valid([]byte(body)):
		header.Set("Content-Type", "application/json")
	case body != "":
		header.Set("Content-Type", http.DetectContentType([]byte(body)))
	}
	return Answer{route, status, header, body}, nil
}
