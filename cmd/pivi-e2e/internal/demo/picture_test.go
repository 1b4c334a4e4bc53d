package demo

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
)

const picture = "../../../../docs/pivi.svg"

var updatePicture = flag.Bool("update-picture", false, "draw the README's picture anew")

// Colours differ between versions of Neovim, and the share of the context with the tools' paths.
var notWording = regexp.MustCompile(`<[^>]*>|[\s\d]`)

func TestPicture(t *testing.T) {
	w := open(t, 128, 24, 0)
	w.Eval("vim.o.showtabline = 0; vim.o.cmdheight = 0; vim.cmd.resize(3)")
	w.Model().Hold("sum += item.price * quantity;")
	w.Must(w.Nvim().Press(t.Context(), "<CR>"))
	w.Must(w.Model().WaitHeld(t.Context()))
	for _, text := range []string{"✗ bash node cart.test.js", "● edit cart.js", "item.price * quantity;", "% context"} {
		shows(w, text)
	}
	drawn := strings.Replace(w.Screen().SVG(), ">", "><title>pivi fixes a bug in Neovim</title>", 1)
	if *updatePicture {
		w.Must(os.WriteFile(picture, []byte(drawn), 0o644))
	}
	stored, err := os.ReadFile(picture)
	w.Must(err)
	if notWording.ReplaceAllString(string(stored), "") != notWording.ReplaceAllString(drawn, "") {
		t.Errorf("the README's picture is out of date; run `go test ./cmd/pivi-e2e/internal/demo -run Picture -update-picture`. The screen is:\n%s", w.Screen().Text())
	}
}
