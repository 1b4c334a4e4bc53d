package model

import (
	"encoding/json"
	"net"
)

// answer is the reply as the extension gets it.
type answer struct {
	Blocks    []block   `json:"blocks"`
	Failure   string    `json:"failure,omitempty"`
	Hold      *position `json:"hold,omitempty"`
	Usage     *Usage    `json:"usage,omitempty"`
	PaceMS    int64     `json:"paceMs,omitempty"`
	DeltaSize int       `json:"deltaSize"`
}

// Serve answers the one request that a connection from the extension carries, and closes it.
//
// Each message is a line of JSON. The extension sends the request and gets the answer. At a hold
// it sends the number of deltas so far and waits for one more line. It ends its side when the
// reply is over or aborted, and tells Pi so only after this side has closed too.
func (s *Script) Serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	in := json.NewDecoder(conn)
	out := json.NewEncoder(conn)
	var request Request
	if in.Decode(&request) != nil {
		return
	}
	reply, open := s.begin(request)
	defer s.end(open)
	var deltas int
	sent := answer{reply.blocks(), reply.Failure, reply.hold, reply.Usage, reply.pace.Milliseconds(), reply.deltaSize()}
	if out.Encode(sent) != nil || in.Decode(&deltas) != nil {
		return
	}
	s.held(open, deltas)

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = in.Decode(new(any))
	}()
	select {
	case <-open.released:
		_ = out.Encode("released")
		<-ended
	case <-ended:
	}
}
