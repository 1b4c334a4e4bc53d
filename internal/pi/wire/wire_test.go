package wire

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/pi/model"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) {
	rapidseed.Set()
	m.Run()
}

func post(t *testing.T, format Format, path, body string) (model.Request, int) {
	script := model.NewScript(func() {})
	response := httptest.NewRecorder()
	Handler(format, script.Play).ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader(body)))
	return script.Requests()[0], response.Code
}

func TestEachFormatTellsTheSameStory(t *testing.T) {
	// TEXT is any text, and ARGUMENTS the JSON of a call, as a string.
	bodies := map[*Format]string{
		&Anthropic: `"system": [{"type": "text", "text": "Rules"}], "tools": [{"name": "t"}], "messages": [
			{"role": "user", "content": "Old"},
			{"role": "user", "content": [{"type": "text", "text": TEXT}, {"type": "image", "source": {"media_type": "image/png"}}]},
			{"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "t", "input": {"a":TEXT}}]},
			{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": TEXT}, {"type": "text", "text": "Note"}]}]`,
		&OpenAI: `"tools": [{"type": "function", "function": {"name": "t"}}], "messages": [
			{"role": "developer", "content": "Rules"}, {"role": "user", "content": "Old"},
			{"role": "user", "content": [{"type": "text", "text": TEXT}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}]},
			{"role": "assistant", "content": null, "tool_calls": [{"id": "1", "function": {"name": "t", "arguments": ARGUMENTS}}]},
			{"role": "tool", "tool_call_id": "1", "content": TEXT}, {"role": "user", "content": "Note"}]`,
		&OpenAIResponses: `"instructions": "Rules", "tools": [{"type": "function", "name": "t"}], "input": [
			{"role": "user", "content": "Old"},
			{"role": "user", "content": [{"type": "input_text", "text": TEXT}, {"type": "input_image", "image_url": "data:image/png;base64,"}]},
			{"type": "function_call", "id": "fc", "call_id": "1", "name": "t", "arguments": ARGUMENTS},
			{"type": "function_call_output", "call_id": "1", "output": TEXT}, {"role": "user", "content": "Note"}]`,
	}
	from := "/from/" + base64.RawURLEncoding.EncodeToString([]byte(`{"pid": 7, "provider": "acme", "promptAt": 1}`))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.String().Draw(r, "text")
		quoted, _ := json.Marshal(text)
		arguments := `{"a":` + string(quoted) + `}`
		asString, _ := json.Marshal(arguments)
		want := fmt.Sprintln(7, "acme/m", []string{"t"}, text+"\n[image/png]\nNote", "t", "t a\n"+text,
			"Rules\nOld\n"+text+"\n[image/png]\nt "+arguments+"\n"+text+"\nNote")
		for format, body := range bodies {
			body = strings.NewReplacer("TEXT", string(quoted), "ARGUMENTS", string(asString)).Replace(body)
			got, _ := post(t, *format, from+format.path, `{"model": "m", "stream": true, `+body+`}`)
			if seen := fmt.Sprintln(got.Pid, got.Model, got.Tools, got.Prompt, got.Messages[3].Tool, got.Messages[2].Plain, got.Text()); seen != want {
				r.Fatalf("%s gave %q, want %q", format.API, seen, want)
			}
		}
	})
}

func TestARequestThatIsNotInTheFormatIsAProblem(t *testing.T) {
	for _, each := range []struct{ path, body, want string }{
		{"/chat/completions", `{"stream": true}`, `takes POST "/messages"`},
		{"/v1/messages", `{"messages": 3}`, "not in the format anthropic-messages"},
		{"/v1/messages", `{}`, "only as a stream"},
		{"/v1/messages", strings.Repeat(" ", maxPayload+1), "over 64 MiB"},
	} {
		if request, status := post(t, Anthropic, each.path, each.body); status != http.StatusBadRequest || !strings.Contains(request.Problem, each.want) {
			t.Errorf("got %d and %q, want %q", status, request.Problem, each.want)
		}
	}
}
