package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pivi/report"
	"pivi/test/browsertest"
)

// An undefined step fails before any editor starts, which keeps these runs short.
const twoFailures = "  Scenario: one\n    Then pigs fly\n  Scenario: two\n    Then cows fly\n"

// rerunFromPage runs the command that the page in out gives for its first failure, and wants that page and those
// that led to it unchanged. It returns the folder of the new report.
func (r *trial) rerunFromPage(browser *browsertest.Browser, out string, earlier ...string) string {
	r.Helper()
	pages := func() (all string) {
		for _, dir := range append(earlier, out) {
			page, err := os.ReadFile(filepath.Join(r.dir, dir, "index.html"))
			r.must(err)
			all += string(page)
		}
		return all
	}
	before := pages()
	browser.Open(r, filepath.Join(r.dir, out, "index.html"), "")
	browsertest.Run(r, browser, chromedp.Click("a.row"))
	browser.Until(r, `document.querySelector(".rerun")`)
	command := browsertest.Run(r, browser, chromedp.Evaluate[string](`document.querySelector(".rerun pre").textContent`))
	shell := exec.CommandContext(r.Context(), "sh", "-c", command)
	shell.Dir = r.dir
	shell.Env = r.env
	if output, err := shell.CombinedOutput(); exitCode(err) != 1 {
		r.Fatalf("%s: %v\n%s", command, err, output)
	}
	if pages() != before {
		r.Fatalf("%s replaced the report in %s, or one in %q", command, out, earlier)
	}
	next := command[strings.LastIndexByte(command, ' ')+1:]
	rerun, err := report.Load(filepath.Join(r.dir, next))
	r.must(err)
	if len(rerun.Scenarios) != 1 || rerun.Selection != "a.feature:2" {
		r.Errorf("%s ran %d scenarios, chosen with %q", command, len(rerun.Scenarios), rerun.Selection)
	}
	return next
}

func TestARerunKeepsTheReportThatNamedIt(t *testing.T) {
	r := newTrial(t, twoFailures)
	browser := browsertest.Start(t)
	r.result(r.command("a.feature").Run(), 1)
	r.rerunFromPage(browser, r.rerunFromPage(browser, ".pivi-e2e"), ".pivi-e2e")
	if again := r.result(r.command("--last-failed").Run(), 1); len(again.Scenarios) != 2 || again.Selection != "--last-failed" {
		t.Errorf("--last-failed ran %d scenarios, chosen with %q", len(again.Scenarios), again.Selection)
	}

	// A merge aims the commands anew, whether they named no folder or the very one that it writes.
	for _, named := range []string{"", " --out .pivi-e2e/rerun-1"} {
		shard := r.result(r.command("--shard", "1/1", "a.feature").Run(), 1)
		shard.Scenarios[0].Rerun = regexp.MustCompile(` --out .*`).ReplaceAllString(shard.Scenarios[0].Rerun, named)
		data, err := json.Marshal(shard)
		r.must(err)
		r.must(os.MkdirAll(filepath.Join(r.dir, "shard"), 0o700))
		r.must(os.WriteFile(filepath.Join(r.dir, "shard", "report.json"), data, 0o600))
		out := cmp.Or(strings.TrimPrefix(named, " --out "), ".pivi-e2e")
		r.result(r.command("matrix", "shard", "--out", out).Run(), 1)
		r.rerunFromPage(browser, out)
	}
}
