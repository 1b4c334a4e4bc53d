package contract

import (
	"encoding/base64"
	"testing"
)

func TestPiRemarksOnImagesAfterTheTextAndLeavesOutOneThatItCannotRead(t *testing.T) {
	p := shared(t)
	wide := []byte(p.read("../../features/fixtures/pictures/wide.png"))
	image := func(content []byte) fields {
		return fields{"type": "image", "mimeType": "image/png", "data": base64.StdEncoding.EncodeToString(content)}
	}
	p.script(says("Seen"))
	p.call("prompt", fields{"message": "Look", "images": []fields{image(wide[:20]), image(wide)}})
	p.nth(1, "agent_settled")
	entries := p.entries()
	content := entries[len(entries)-2].at("message.content").list()
	equal(t, "the blocks", column(content, "type"), "text image")
	content[0].has(t, "text", `Look\n\n\[Image omitted[^\n]*\]\n\[Image[^\n]*\]`)
}

func TestAModelSaysWhetherItTakesImages(t *testing.T) {
	shared(t).call("get_state", nil).at("model").has(t, "input", `.*"image".*`)
}
