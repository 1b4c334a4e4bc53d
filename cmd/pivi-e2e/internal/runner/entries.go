package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/internal/pi/model"
	"pivi/internal/trace"
)

// A trace's limits, which docs/reports.md states. Past one, both ends are kept.
const (
	maxText      = 4 << 10
	maxLongText  = 16 << 10
	maxSummary   = 160
	maxRequests  = 30
	maxMessages  = 24
	maxRecords   = 600
	maxEvents    = 90
	maxProcesses = 200
	maxStderrs   = 30
)

func summary(text string) string {
	if len(text) > maxSummary {
		text = strings.ToValidUTF8(text[:maxSummary], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

func part(label, text string) trace.Part {
	return trace.Part{Label: label, Text: trace.Clip(text, maxText)}
}

func (r *recorder) requests(requests []model.Request) []trace.Entry {
	return trace.Ends(requests, maxRequests, func(request model.Request) trace.Entry {
		entry := trace.Entry{At: r.since(request.At), Title: "model " + request.Model, Summary: summary(request.Prompt)}
		if request.Thinking != "" {
			entry.Title += ", thinking " + request.Thinking
		}
		if request.HTTP != nil {
			entry.Title += ", over HTTP"
		}
		entry.Parts = slices.Concat(
			[]trace.Part{
				{Label: "system prompt", Text: trace.Clip(request.System, maxLongText), Folded: true},
				{Label: "tools", Text: trace.Clip(strings.Join(request.Tools, ", "), maxText), Folded: true},
			},
			trace.Ends(request.Messages, maxMessages, messagePart, func(_ model.Message, note string) trace.Part { return part("messages", note) }),
			httpParts(request.HTTP), replyParts(request))
		return entry
	}, func(first model.Request, note string) trace.Entry {
		return trace.Entry{At: r.since(first.At), Title: note}
	})
}

func messagePart(message model.Message) trace.Part {
	switch {
	case message.IsError:
		return part("error from "+summary(message.Tool), message.Text)
	case message.Tool != "":
		return part("result of "+summary(message.Tool), message.Text)
	}
	return part(message.Role, message.Text)
}

func httpParts(arrived *model.HTTP) []trace.Part {
	if arrived == nil {
		return nil
	}
	var headers strings.Builder
	_ = arrived.Header.Write(&headers) // A builder takes everything.
	return []trace.Part{
		{Label: "headers", Text: trace.Clip(strings.ReplaceAll(headers.String(), "\r", ""), maxText), Folded: true},
		{Label: "payload", Text: trace.Clip(arrived.Payload, maxLongText), Folded: true},
	}
}

func replyParts(request model.Request) []trace.Part {
	reply := request.Reply
	if reply == nil {
		return []trace.Part{part("reply", "["+cmp.Or(request.Problem, "none was scripted")+"]")}
	}
	parts := []trace.Part{part("reply: thinking", reply.Thinking), part("reply", reply.Text)}
	parts = append(parts, trace.Ends(reply.Calls, maxMessages, func(call model.Call) trace.Part {
		return part("reply: call", call.Tool+" "+call.Arguments)
	}, func(_ model.Call, note string) trace.Part { return part("reply: calls", note) })...)
	parts = append(parts, part("reply: failure", reply.Failure), part("reply: fault", reply.Fault.String()))
	return slices.DeleteFunc(parts, func(part trace.Part) bool { return part.Text == "" })
}

// burst is one record of a Pi, or its deltas in a row.
type burst struct {
	pid     int
	records []piwatch.Record
}

// isDelta spares parsing each of a long answer's records. Inside a JSON string the quotes would be escaped.
func isDelta(record piwatch.Record) bool {
	return record.Type == "message_update" && bytes.Contains(record.Line, []byte(`_delta","`))
}

func burstsOf(pid int, records []piwatch.Record) (bursts []burst) {
	for len(records) > 0 {
		n := 1
		for isDelta(records[0]) && n < len(records) && isDelta(records[n]) {
			n++
		}
		bursts = append(bursts, burst{pid, records[:n]})
		records = records[n:]
	}
	return bursts
}

func (r *recorder) records(pis []piwatch.Said) []trace.Entry {
	var bursts []burst
	for _, pi := range pis {
		bursts = append(bursts, burstsOf(pi.Pid, pi.Records)...)
	}
	slices.SortStableFunc(bursts, func(a, b burst) int { return a.records[0].At.Compare(b.records[0].At) })
	return trace.Ends(bursts, maxRecords, r.burstEntry, func(first burst, note string) trace.Entry {
		return trace.Entry{At: r.since(first.records[0].At), Title: note}
	})
}

func (r *recorder) burstEntry(b burst) trace.Entry {
	first := b.records[0]
	arrow := "← "
	label := "from"
	kind := summary(first.Type)
	if first.ToPi {
		arrow = "→ "
		label = "to"
	}
	text := trace.Clip(first.Line, maxText)
	if isDelta(first) {
		kind, text = joinDeltas(b.records)
	}
	member := `"type":"` + first.Type + `"`
	withoutType := strings.NewReplacer("{"+member+"}", "", member+",", "").Replace(text)
	return trace.Entry{
		At: r.since(first.At), Title: arrow + kind, Summary: summary(withoutType),
		Parts: []trace.Part{{Label: fmt.Sprintf("%s Pi %d", label, b.pid), Text: text}},
	}
}

func joinDeltas(records []piwatch.Record) (kind, text string) {
	var joined strings.Builder
	for i, record := range records {
		if joined.Len() > maxText {
			return kind, fmt.Sprintf("%s\n[%d deltas left out]", joined.String(), len(records)-i)
		}
		var update struct {
			Event struct{ Type, Delta string } `json:"assistantMessageEvent"`
		}
		_ = json.Unmarshal(record.Line, &update) // It has a Type, so it has been parsed before.
		kind = fmt.Sprintf("%s ×%d", update.Event.Type, len(records))
		joined.WriteString(trace.Clip(update.Event.Delta, maxText))
	}
	return kind, joined.String()
}

func (r *recorder) events(events []harness.Event) []trace.Entry {
	return trace.Ends(events, maxEvents, func(event harness.Event) trace.Entry {
		entry := trace.Entry{At: r.since(event.At), Title: event.Kind, Summary: summary(event.Text), Parts: []trace.Part{part("event", event.Text)}}
		// A hit-enter prompt is gone by the end of its step, so no other screen has its message.
		if event.IsPrompt() {
			entry.Parts = []trace.Part{part("screen", event.Screen.Text())}
		}
		return entry
	}, func(first harness.Event, note string) trace.Entry {
		return trace.Entry{At: r.since(first.At), Title: note}
	})
}

func stderrOf(pis []piwatch.Said) []trace.Part {
	pis = slices.DeleteFunc(pis, func(pi piwatch.Said) bool { return pi.Log == "" })
	return trace.Ends(pis, maxStderrs, func(pi piwatch.Said) trace.Part {
		return trace.Part{Label: fmt.Sprintf("Pi %d", pi.Pid), Text: trace.Clip(pi.Log, maxLongText)}
	}, func(_ piwatch.Said, note string) trace.Part { return part("Pis", note) })
}
