// Package wire serves a script over HTTP in a provider's format, so that Pi's own provider code runs.
package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"sync/atomic"

	"pivi/internal/pi/model"
)

// maxPayload bounds a request's body, in bytes.
const maxPayload = 64 << 20

type object = map[string]any

// Format is one provider's protocol.
type Format struct {
	// API is Pi's name for it.
	API string
	// path ends the path of each request.
	path      string
	encoder   func(*response) encoder
	errorBody func(status int, message string) object
}

// Player finds the reply to a request. A script's Play is one.
type Player func(context.Context, model.Request, model.Deliver)

// Handler answers in the format. It holds a request open no longer than its client does.
func Handler(format Format, play Player) http.Handler {
	var serial atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, id, err := format.read(w, r)
		if r.Context().Err() != nil {
			return
		}
		if err != nil {
			request.Problem = err.Error()
		}
		play(r.Context(), request, func(reply model.Reply, deltas iter.Seq[model.Delta]) {
			if err != nil {
				format.refuse(w, http.StatusBadRequest, request.Problem)
				return
			}
			out := &response{writer: w, model: id, usage: usageOf(request, reply), calls: len(reply.Calls) > 0, serial: &serial}
			out.send(r.Context(), format, reply, deltas)
		})
	})
}

// read also returns the model as the payload names it.
func (f Format) read(w http.ResponseWriter, r *http.Request) (request model.Request, id string, err error) {
	from, path := originOf(r.URL.Path)
	request = model.Request{Pid: from.Pid, Thinking: from.Thinking, Session: from.Session, Branch: from.Branch, HTTP: &model.HTTP{Header: r.Header}}
	if request.HTTP.Payload, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload)); err != nil {
		return request, "", fmt.Errorf("its payload cannot be read, or is over %d MiB: %w", maxPayload>>20, err)
	}
	if r.Method != http.MethodPost || !strings.HasSuffix(path, f.path) {
		return request, "", fmt.Errorf("it is %s %q, but the format %s takes POST %q", r.Method, path, f.API, f.path)
	}
	var sent payload
	if err := json.Unmarshal(request.HTTP.Payload, &sent); err != nil {
		return request, "", fmt.Errorf("its payload is not in the format %s: %w", f.API, err)
	}
	sent.describe(&request, from)
	if !sent.Stream {
		err = fmt.Errorf(`its payload lacks "stream": true, and the format %s is served only as a stream`, f.API)
	}
	return request, sent.Model, err
}

func (f Format) refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(f.errorBody(status, message)) // It fails only if the client has gone.
}

// usageOf estimates as Pi's faux provider does, but with no cache.
func usageOf(request model.Request, reply model.Reply) model.Usage {
	if reply.Usage != nil {
		return *reply.Usage
	}
	const bytesPerToken = 4
	written := len(reply.Thinking) + len(reply.Text)
	for _, call := range reply.Calls {
		written += len(call.Tool) + len(call.Arguments)
	}
	return model.Usage{Input: (len(request.Text())+len(request.Declarations))/bytesPerToken + 1, Output: written/bytesPerToken + 1}
}
