package wire

import (
	"net/http"

	"pivi/internal/pi/model"
)

// OpenAI is the Chat Completions API.
var OpenAI = Format{
	API: "openai-completions", path: "/chat/completions",
	encoder:   func(r *response) encoder { return &completions{response: r} },
	errorBody: openAIRefusal,
}

func openAIRefusal(status int, message string) object {
	switch {
	case status == http.StatusTooManyRequests:
		return openAIError("rate_limit_exceeded", message)
	case status >= http.StatusInternalServerError:
		return openAIError("server_error", message)
	}
	return openAIError("invalid_request_error", message)
}

func openAIError(kind, message string) object {
	return object{"error": object{"type": kind, "message": message, "param": nil, "code": nil}}
}

// openAIUsage counts the cache as a part of the input. The two APIs differ only in their names for it.
func openAIUsage(usage model.Usage, inputName, outputName string) object {
	input := usage.Input + usage.CacheRead + usage.CacheWrite
	return object{
		inputName: input, outputName: usage.Output, "total_tokens": input + usage.Output,
		inputName + "_details": object{"cached_tokens": usage.CacheRead, "cache_write_tokens": usage.CacheWrite},
	}
}

type completions struct {
	*response
	id string
	// opened counts the calls so far. announced is false until the newest has had its first delta.
	opened    int
	announced bool
}

func (c *completions) chunk(usage any, choices ...object) {
	c.event(object{"id": c.id, "object": "chat.completion.chunk", "model": c.model, "choices": append([]object{}, choices...), "usage": usage})
}

func (c *completions) choice(delta object, reason any) {
	c.chunk(nil, object{"index": 0, "delta": delta, "finish_reason": reason})
}

func (c *completions) start() {
	c.id = c.newID("chatcmpl-")
	c.choice(object{"role": "assistant"}, nil)
}

func (c *completions) open(first model.Delta) {
	if first.Kind == model.KindCall {
		c.opened++
		c.announced = false
	}
}

func (c *completions) delta(d model.Delta) {
	switch d.Kind {
	case model.KindThinking:
		c.choice(object{"reasoning_content": d.Text}, nil)
	case model.KindText:
		c.choice(object{"content": d.Text}, nil)
	default:
		function := object{"arguments": d.Text}
		call := object{"index": c.opened - 1, "function": function}
		if !c.announced {
			c.announced = true
			call["id"] = c.newID("call_")
			call["type"] = "function"
			function["name"] = d.Tool
		}
		c.choice(object{"tool_calls": []object{call}}, nil)
	}
}

func (*completions) close(model.Delta) {}

func (c *completions) finish() {
	reason := "stop"
	if c.calls {
		reason = "tool_calls"
	}
	c.choice(object{}, reason)
	c.chunk(openAIUsage(c.usage, "prompt_tokens", "completion_tokens"))
	c.write("data: [DONE]")
}

func (c *completions) fail(message string) { c.event(openAIError(scriptedError, message)) }
