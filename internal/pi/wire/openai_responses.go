package wire

import "pivi/internal/pi/model"

// OpenAIResponses is the Responses API, which Pi's own provider "openai" uses.
var OpenAIResponses = Format{
	API: "openai-responses", path: "/responses",
	encoder:   func(r *response) encoder { return &responses{response: r, output: []object{}} },
	errorBody: openAIRefusal,
}

var responseDeltas = map[string]string{
	model.KindThinking: "response.reasoning_summary_text.delta",
	model.KindText:     "response.output_text.delta",
	model.KindCall:     "response.function_call_arguments.delta",
}

type responses struct {
	*response
	id     string
	item   object
	output []object
}

func (r *responses) report(event, status string, more object) {
	more["id"] = r.id
	more["object"] = "response"
	more["model"] = r.model
	more["status"] = status
	more["output"] = r.output
	r.event(object{"type": event, "response": more})
}

func (r *responses) start() {
	r.id = r.newID("resp_")
	r.report("response.created", "in_progress", object{})
}

func (r *responses) open(first model.Delta) {
	switch first.Kind {
	case model.KindThinking:
		r.item = object{"type": "reasoning", "id": r.newID("rs_"), "summary": []object{}}
	case model.KindText:
		r.item = object{"type": "message", "id": r.newID("msg_"), "role": "assistant", "content": []object{}}
	default:
		r.item = object{"type": "function_call", "id": r.newID("fc_"), "call_id": r.newID("call_"), "name": first.Tool, "arguments": ""}
	}
	r.event(object{"type": "response.output_item.added", "output_index": first.Block, "item": r.item})
}

func (r *responses) delta(d model.Delta) {
	r.event(object{"type": responseDeltas[d.Kind], "output_index": d.Block, "item_id": r.item["id"], "delta": d.Text})
}

func (r *responses) close(whole model.Delta) {
	switch whole.Kind {
	case model.KindThinking:
		r.item["summary"] = []object{{"type": "summary_text", "text": whole.Text}}
	case model.KindText:
		r.item["content"] = []object{{"type": "output_text", "text": whole.Text, "annotations": []object{}}}
	default:
		r.item["arguments"] = whole.Text
	}
	r.output = append(r.output, r.item)
	r.event(object{"type": "response.output_item.done", "output_index": whole.Block, "item": r.item})
}

func (r *responses) finish() {
	r.report("response.completed", "completed", object{"usage": openAIUsage(r.usage, "input_tokens", "output_tokens")})
}

func (r *responses) fail(message string) {
	r.report("response.failed", "failed", object{"error": object{"code": scriptedError, "message": message}})
}
