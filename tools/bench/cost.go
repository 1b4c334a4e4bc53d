package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

const (
	costFiles     = 10
	costFileLines = 150
)

// repairs lays out a project anew, and returns a run of 40 calls: each file is searched, read, edited and checked.
func repairs(r *rig) (calls []model.Call) {
	for file := range costFiles {
		name := fmt.Sprintf("part%d.js", file)
		var source strings.Builder
		for line := range costFileLines {
			fmt.Fprintf(&source, "  const total%d = price(%d) * count;\n", line, file)
		}
		check(os.WriteFile(r.path("project", name), []byte(source.String()), 0o600))
		calls = append(calls,
			model.Call{Tool: "bash", Arguments: `{"command":"grep -n total7 ` + name + `"}`},
			model.Call{Tool: "read", Arguments: `{"path":"` + name + `"}`},
			model.Call{Tool: "edit", Arguments: `{"path":"` + name + `","edits":[{"oldText":"total70 =","newText":"sum70 ="}]}`},
			model.Call{Tool: "bash", Arguments: `{"command":"sed -n 61,80p ` + name + `"}`},
		)
	}
	return calls
}

// billingProvider answers in Anthropic's wire format with one call for each request, and then with lastWords.
type billingProvider struct {
	calls     []model.Call
	meanwhile func(request int) error
	requests  int
	bill      bill
	err       error
}

func (p *billingProvider) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	p.err = errors.Join(p.err, err, p.bill.add(body), p.meanwhile(p.requests))
	if strings.Contains(string(body), `"is_error":true`) && p.err == nil {
		p.err = fmt.Errorf("call %d failed", p.requests)
	}
	start := block{"type": "text", "text": ""}
	delta := block{"type": "text_delta", "text": lastWords}
	reason := "end_turn"
	if p.requests < len(p.calls) {
		call := p.calls[p.requests]
		start = block{"type": "tool_use", "id": fmt.Sprintf("toolu_%d", p.requests), "name": call.Tool, "input": block{}}
		delta = block{"type": "input_json_delta", "partial_json": call.Arguments}
		reason = "tool_use"
	}
	p.requests++
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []block{
		{"type": "message_start", "message": block{"id": "msg", "role": "assistant", "usage": block{"input_tokens": 1}}},
		{"type": "content_block_start", "index": 0, "content_block": start},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": block{"stop_reason": reason}, "usage": block{"output_tokens": 1}},
		{"type": "message_stop"},
	} {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], must(json.Marshal(event)))
	}
}

// billed has run play the calls with a rig whose Pi uses its own provider code, and returns what that would cost.
func (r *rig) billed(run func(wired *rig, provider *billingProvider)) bill {
	provider := &billingProvider{calls: repairs(r), meanwhile: func(int) error { return nil }}
	server := httptest.NewServer(provider)
	agent := must(os.MkdirTemp(r.root, "agent-"))
	check(os.WriteFile(agent+"/models.json", []byte(`{"providers": {"billed": {"baseUrl": "`+server.URL+`",
		"api": "anthropic-messages", "apiKey": "none", "models": [{"id": "one"}]}}}`), 0o600))
	wired := *r
	wired.pi = slices.Concat(r.tools.Pi, []string{"--offline", "--agent-dir", agent, "--model", "billed/one"})
	run(&wired, provider)
	server.Close()
	check(provider.err)
	if provider.requests != len(provider.calls)+1 {
		check(fmt.Errorf("%d calls took %d requests", len(provider.calls), provider.requests))
	}
	return provider.bill
}

// cost needs one sample, since it counts bytes.
func cost(r *rig, t *table) {
	bare := r.billed(func(wired *rig, _ *billingProvider) {
		pi := wired.barePi(nil)
		pi.answer()
		pi.stop()
	})
	ours := r.billed(func(wired *rig, provider *billingProvider) {
		e := wired.editor()
		// The user types all the while, and begins another file at every tenth call.
		provider.meanwhile = func(request int) error {
			return e.client.Call(r.ctx, "nvim_command", nil, fmt.Sprintf("drop notes%d.txt | normal oA line", request/10))
		}
		e.run("Pi ask Go", lastWords)("shown")
		e.quit()
	})
	t.row(fmt.Sprintf("The input of a run of 40 calls at Anthropic's cache prices, against bare Pi's (%.0f%% and %.0f%% from the cache)",
		ours.hitPercent(), bare.hitPercent()), "tokens", ours.cost(), bare.cost(), 1.1)
}
