package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/model"
	"pivi/internal/pi/wire"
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

// billingProvider answers with one call for each request, and then with lastWords.
type billingProvider struct {
	script    *model.Script
	meanwhile func(request int) error
	bill      bill
	err       error
}

func (p *billingProvider) play(ctx context.Context, request model.Request, deliver model.Deliver) {
	earlier := len(p.script.Requests())
	p.err = errors.Join(p.err, p.bill.add(request.HTTP.Payload), p.meanwhile(earlier))
	if slices.ContainsFunc(request.Messages, func(message model.Message) bool { return message.IsError }) && p.err == nil {
		p.err = fmt.Errorf("call %d failed", earlier)
	}
	p.script.Play(ctx, request, deliver)
}

// billed has run play the calls with a rig whose Pi uses its own provider code, and returns what that would cost.
func (r *rig) billed(run func(wired *rig, provider *billingProvider)) bill {
	provider := &billingProvider{script: model.NewScript(func() {}), meanwhile: func(int) error { return nil }}
	calls := repairs(r)
	for _, call := range calls {
		check(provider.script.Add(model.Reply{Calls: []model.Call{call}}))
	}
	check(provider.script.Add(model.Reply{Text: lastWords}))
	server := httptest.NewServer(wire.Handler(wire.Anthropic, provider.play))
	agent := must(os.MkdirTemp(r.root, "agent-"))
	check(os.WriteFile(agent+"/models.json", []byte(`{"providers": {"billed": {"baseUrl": "`+server.URL+`",
		"api": "anthropic-messages", "apiKey": "none", "models": [{"id": "one"}]}}}`), 0o600))
	wired := *r
	wired.pi = slices.Concat(r.tools.Pi, []string{"--offline", "--agent-dir", agent, "--model", "billed/one"})
	run(&wired, provider)
	server.Close()
	check(provider.err)
	if requests := len(provider.script.Requests()); requests != len(calls)+1 {
		check(fmt.Errorf("%d calls took %d requests", len(calls), requests))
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
