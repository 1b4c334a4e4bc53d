package wire

import (
	"cmp"
	"net/http"

	"pivi/internal/pi/model"
)

// Anthropic is the Messages API.
var Anthropic = Format{
	API: "anthropic-messages", path: "/messages",
	encoder: func(r *response) encoder { return messages{r} },
	errorBody: func(status int, message string) object {
		usual := "invalid_request_error"
		if status >= http.StatusInternalServerError {
			usual = "api_error"
		}
		return anthropicError(cmp.Or(anthropicErrors[status], usual), message)
	},
}

var anthropicErrors = map[int]string{
	401: "authentication_error", 403: "permission_error", 404: "not_found_error",
	413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
}

func anthropicError(kind, message string) object {
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}

// scriptedError is the kind of a failure within a stream. Pi knows no such kind, so the text alone decides on a retry.
const scriptedError = "scripted_error"

type messages struct{ *response }

func (m messages) start() {
	m.event(object{"type": "message_start", "message": object{
		"id": m.newID("msg_"), "type": "message", "role": "assistant", "model": m.model, "content": []object{},
		"usage": object{
			"input_tokens": m.usage.Input, "output_tokens": 0,
			"cache_read_input_tokens": m.usage.CacheRead, "cache_creation_input_tokens": m.usage.CacheWrite,
		},
	}})
}

func (m messages) open(first model.Delta) {
	block := object{"type": first.Kind, first.Kind: ""}
	if first.Kind == model.KindCall {
		block = object{"type": "tool_use", "id": m.newID("toolu_"), "name": first.Tool, "input": object{}}
	}
	m.event(object{"type": "content_block_start", "index": first.Block, "content_block": block})
}

func (m messages) delta(d model.Delta) {
	delta := object{"type": d.Kind + "_delta", d.Kind: d.Text}
	if d.Kind == model.KindCall {
		delta = object{"type": "input_json_delta", "partial_json": d.Text}
	}
	m.event(object{"type": "content_block_delta", "index": d.Block, "delta": delta})
}

func (m messages) close(whole model.Delta) {
	if whole.Kind == model.KindThinking {
		m.event(object{"type": "content_block_delta", "index": whole.Block, "delta": object{"type": "signature_delta", "signature": "scripted"}})
	}
	m.event(object{"type": "content_block_stop", "index": whole.Block})
}

func (m messages) finish() {
	reason := "end_turn"
	if m.calls {
		reason = "tool_use"
	}
	m.event(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": m.usage.Output}})
	m.event(object{"type": "message_stop"})
}

func (m messages) fail(message string) { m.event(anthropicError(scriptedError, message)) }
