package contract

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pivi/internal/pi/model"
	"pivi/internal/pi/wire"
)

// internal/pi/model/runtime.ts relies on this.
func TestEveryProviderIsComposedByTheRuntimeAndTheDefaultComesFromTheSettings(t *testing.T) {
	p := own(t)
	want := []string{"one", "two", "unheard-of"}
	p.must(p.Model().Declare(model.Model{Provider: "nobody", ID: "unheard-of"}))
	// Pi would rather start with the usual model of a provider that it knows.
	usual := p.usualModel("anthropic")
	p.must(p.Model().Declare(model.Model{Provider: "anthropic", ID: usual, Context: 2000}))
	p.start()
	p.call("get_state", nil).has(t, "model.provider", "scripted", "model.id", "one")
	equal(t, "the models", column(p.call("get_available_models", nil).at("models").list(), "id"), strings.Join(append(want, usual), " "))
	p.call("set_model", fields{"provider": "anthropic", "modelId": usual}).has(t, "contextWindow", "2000", "api", "scripted")
}

func (p *pi) usualModel(provider string) string {
	source := p.read(filepath.Join(p.Config().Tools.PiPackage, "dist", "core", "model-resolver.js"))
	return regexp.MustCompile(`\s` + provider + `: "([^"]+)"`).FindStringSubmatch(source)[1]
}

// internal/pi/model/provider.ts relies on this.
func TestARealModelCanBeMadeToSendItsToolsAndAllMessagesEachTime(t *testing.T) {
	for provider, format := range map[string]wire.Format{"anthropic": wire.Anthropic, "openai": wire.OpenAIResponses} {
		t.Run(provider, func(t *testing.T) {
			p := own(t)
			usual := model.Model{Provider: provider, ID: p.usualModel(provider)}
			p.must(p.Model().Declare(usual))
			p.must(p.Model().ServeOver(format))
			p.start(append(fixture("redirect.ts"), "--model", usual.Name(), "--tools", "read")...)
			p.run("Hi", says("Hello"))
			p.run("Again", says("Hello"))
			requests := p.Model().Requests()
			equal(t, "the extension's header", requests[1].HTTP.Header.Get("X-Gateway"), "yes")
			equal(t, "the tools", strings.Join(requests[1].Tools, " "), "read")
			p.must(model.CheckPrefixes(requests))
		})
	}
}

// internal/pi/wire/describe.go relies on this.
func TestChatCompletionsGetsAToolsImageInAUserMessageWithKnownWords(t *testing.T) {
	p := own(t)
	p.must(p.Model().ServeOver(wire.OpenAI))
	var picture bytes.Buffer
	p.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	p.write("a.png", picture.String())
	p.start().run("Look", calls("read", `{"path": "a.png"}`), says("Black."))
	second := p.Model().Requests()[1]
	equal(t, "the last message", second.Messages[len(second.Messages)-1].Text, "Attached image(s) from tool result:\n[image/png]")
	equal(t, "the prompt", second.Prompt, "Look")
}
