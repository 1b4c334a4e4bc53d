package shim

import "encoding/json"

const probeOpening = `{"id":"pivi-e2e-probe"`

// A probe is a command of the relay's own, which Pi's caller never sees. Pi writes in order, so
// its response proves that all earlier output has been passed on.
type probe struct {
	// sent and answered are the stamps for which the open and the last finished probe vouch.
	sent, answered int
	open           bool
	working        bool
	// behindReply means that the next may reach Pi in one read with a dialog's reply, which has no response. Pi then
	// answers it before what the reply sets off for the end of that turn, so only a further probe vouches for that.
	behindReply bool
}

// begin reports whether one is to be sent, which it is unless one is open.
func (p *probe) begin(stamp int) bool {
	if p.open {
		return false
	}
	p.sent = stamp
	if p.behindReply {
		p.sent = p.answered
	}
	p.open = true
	p.behindReply = false
	return true
}

func (p *probe) end(line []byte) {
	var response struct {
		Data struct {
			IsStreaming  bool `json:"isStreaming"`
			IsCompacting bool `json:"isCompacting"`
		} `json:"data"`
	}
	_ = json.Unmarshal(line, &response)
	p.open = false
	p.answered = p.sent
	p.working = response.Data.IsStreaming || response.Data.IsCompacting
}
