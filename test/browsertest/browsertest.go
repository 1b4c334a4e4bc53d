// Package browsertest opens a page in a real, headless Chromium for a test.
package browsertest

import (
	"context"
	"iter"
	"net/url"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pivi/test/needs"
)

const deadline = time.Minute

// Browser is a Chromium with one tab. It ends with its test.
type Browser struct {
	ctx     context.Context
	console iter.Seq2[chromedp.ConsoleMessage, error]
}

// Start skips the test if PATH has no Chromium, or fails it under CI=true.
func Start(t testing.TB) *Browser {
	t.Helper()
	home := t.TempDir()
	// chromedp adds --no-sandbox itself, and only as root.
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(find(t)), chromedp.WSURLReadTimeout(deadline), chromedp.WindowSize(1400, 900),
		chromedp.Env("HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // If it will not close, release kills it.
		release()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return &Browser{ctx: ctx, console: chromedp.Console(ctx)}
}

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	needs.Missing(t, "chromium, chromium-browser or google-chrome on PATH")
	return ""
}

// Errors returns all that has reached the console, such as exceptions and refused loads. Call it once, last.
func (b *Browser) Errors(t testing.TB) (complaints []string) {
	t.Helper()
	const last = "the end of the console"
	Run(t, b, chromedp.Evaluate[bool](`console.log("`+last+`"), true`))
	for message, err := range b.console {
		if err != nil {
			t.Fatal(err)
		}
		if message.Text == last {
			break
		}
		complaints = append(complaints, message.Text)
	}
	return complaints
}

// Run does an action under a deadline. If it fails, so does the test, with the page's text.
func Run[T any](t testing.TB, b *Browser, action chromedp.Action[T]) T {
	t.Helper()
	value, err := bounded(b, action)
	if err != nil {
		text, _ := bounded(b, chromedp.Evaluate[string]("document.body.innerText"))
		t.Fatalf("%v\nthe page shows: %.3000s", err, text)
	}
	return value
}

func bounded[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, deadline)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Open loads a file afresh. hash is empty, or starts with "#".
func (b *Browser) Open(t testing.TB, path, hash string) {
	t.Helper()
	Run(t, b, chromedp.Navigate("about:blank"))
	Run(t, b, chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()+hash))
}

// Until waits for a JavaScript expression to hold. It looks now, and after each change to the page.
func (b *Browser) Until(t testing.TB, expression string) {
	t.Helper()
	Run(t, b, chromedp.Evaluate[bool](`new Promise((done) => {
		const look = () => { if (`+expression+`) { observer.disconnect(); done(true) } }
		const observer = new MutationObserver(look)
		observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
		look()
	})`, chromedp.EvalAwaitPromise))
}
