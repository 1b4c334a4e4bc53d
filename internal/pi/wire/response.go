package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"sync/atomic"

	"pivi/internal/pi/model"
)

// encoder turns a reply into a format's events. Each delta must come to one in Pi, which a hold counts.
type encoder interface {
	start()
	// open comes before the first delta of a block, and close after its last, with all of its text.
	open(first model.Delta)
	delta(model.Delta)
	close(whole model.Delta)
	finish()
	fail(message string)
}

// response is a stream of server-sent events.
type response struct {
	writer http.ResponseWriter
	model  string
	usage  model.Usage
	calls  bool
	serial *atomic.Int64
}

func (r *response) newID(prefix string) string { return fmt.Sprint(prefix, r.serial.Add(1)) }

// event names itself by its type, if it has one.
func (r *response) event(data object) {
	encoded, _ := json.Marshal(data) // It holds only strings and numbers.
	if name, named := data["type"]; named {
		r.write(fmt.Sprintf("event: %s\ndata: %s", name, encoded))
	} else {
		r.write("data: " + string(encoded))
	}
}

// write fails only if the client has gone, which ends the request's context too.
func (r *response) write(lines string) {
	_, _ = fmt.Fprint(r.writer, lines, "\n\n")
	_ = http.NewResponseController(r.writer).Flush()
}

// send writes nothing, not even headers, until the first delta comes or the last has.
func (r *response) send(ctx context.Context, format Format, reply model.Reply, deltas iter.Seq[model.Delta]) {
	r.writer.Header().Set("Content-Type", "text/event-stream")
	events := format.encoder(r)
	var block *model.Delta
	var text strings.Builder
	// Between two blocks, and at both ends.
	turn := func() {
		if block == nil {
			events.start()
			return
		}
		block.Text = text.String()
		text.Reset()
		events.close(*block)
	}
	for delta := range deltas {
		if block == nil || block.Block != delta.Block {
			turn()
			block = new(delta)
			events.open(delta)
		}
		text.WriteString(delta.Text)
		events.delta(delta)
	}
	switch fault := reply.Fault; {
	case ctx.Err() != nil:
	case fault.Status != 0:
		if fault.RetryAfter != "" {
			r.writer.Header().Set("Retry-After", fault.RetryAfter)
		}
		format.refuse(r.writer, fault.Status, cmp.Or(http.StatusText(fault.Status), "Scripted failure"))
	case fault.Cut:
		// The body ends in good order. On a reset Node drops what it has not yet read, so the text would arrive only at times.
		r.write(": cut")
	case reply.Failure != "":
		turn()
		events.fail(reply.Failure)
	default:
		turn()
		events.finish()
	}
}
