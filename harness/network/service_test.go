package network_test

import (
	"fmt"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/harness/network"
)

func TestAStandInIsTrustedInsideItsSandboxAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	replaced := tcpOutsider(t, "127.0.0.1")
	named := fmt.Sprintf("https://api.example.localhost:%d", replaced.port)
	local := fmt.Sprintf("https://localhost:%d", replaced.port)
	w.standIn(named, "GET /", "named")
	w.standIn(local, "GET /", "local")
	w.standIn(local, "GET /a.git/info/refs", strings.Repeat("a", 40)+"\trefs/heads/stood-in\n")
	w.standIn(local, "GET /a.git/HEAD", "ref: refs/heads/stood-in\n")

	const fetchText = `console.log(await fetch(process.argv[1]).then((r) => r.text(), (error) => error.cause.code))`
	const overHTTP2 = `const session = require("node:http2").connect(process.argv[1]); session.request().on("end", () => session.close()).pipe(process.stdout)`
	contains(t, w.node("-e", fetchText, named), "named")
	contains(t, w.node("-e", overHTTP2, named), "named")
	contains(t, w.node("-e", `require("node:dns").lookup("api.example.localhost", (_, ip) => console.log(ip))`), "127.0.0.1")
	contains(t, w.run("env", "-i", w.Sandbox().Join("bin", "node"), "-e", fetchText, "https://"+replaced.addr.String()), "local")
	contains(t, w.run("curl", "-sS", named), "named")
	contains(t, w.run("git", "ls-remote", local+"/a.git"), "refs/heads/stood-in")

	// Another scenario has an authority too, but its own.
	other := newWorld(t, harness.Config{})
	other.standIn(local, "GET /", "other")
	contains(t, w.run("curl", "-sS", "--cacert", network.AuthorityFile(other.Sandbox()), local), "curl: (60)")
	replaced.mustHaveSeenNothing()
	w.expectFaults()
}

func TestAnswersGoOutInOrderAndWhatDoesNotFitIsAFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	replaced := tcpOutsider(t, "127.0.0.1")
	url := "http://" + replaced.addr.String()
	w.standIn(url, "GET /items", "HTTP/1.1 429 Too Many\r\nRetry-After: 7\r\nContent-Length: 99\r\n\r\nlater")
	w.standIn(url, "get /items", `{"a": 1}`)
	w.standIn(url, "GET /items?page=2", "second")
	w.standIn(url, "DELETE /items", "gone")
	service := w.standIn(url, "DELETE /items", "gone again")
	call := func(args ...string) string {
		return w.run("curl", append([]string{"-sS", "-w", " %{http_code} %{content_type}"}, args...)...)
	}
	contains(t, call("-i", url+"/items"), "Retry-After: 7\r\n")
	contains(t, call(url+"/items?page=1"), `{"a": 1} 200 application/json`)
	contains(t, call(url+"/items?size=5&page=2"), "second 200 text/plain")
	contains(t, call(url+"/items"), `{"a": 1} 200`)
	contains(t, call("-X", "DELETE", url+"/items"), "gone 200")
	contains(t, call("-H", "x-key: k", "-d", "a body", url+"/items?x;y"), " 501 ")
	last := service.Requests()[5]
	contains(t, last, "POST /items?x;y\nHost: "+replaced.addr.String()+"\n")
	contains(t, last, "\nX-Key: k\n\na body")
	contains(t, w.Timeline().Events()[0].Text, url+" answered 429 to GET /items\n")
	replaced.mustHaveSeenNothing()
	w.expectFaults(
		`no answer fits "POST /items?x;y"; its routes are ["GET /items" "GET /items?page=2" "DELETE /items"]`,
		`answer 2 to "DELETE /items" was never asked for`,
	)
}

func TestABodyPastTheLimitIsAFault(t *testing.T) {
	t.Parallel()
	w := newWorld(t, harness.Config{})
	replaced := tcpOutsider(t, "127.0.0.1")
	url := "http://" + replaced.addr.String()
	w.standIn(url, "PUT /", "taken")
	w.node("-e", `for (const more of [0, 1]) await fetch(process.argv[1], { method: "PUT", body: Buffer.alloc(64 * 2 ** 20 + more) }).catch(() => {})`, url)
	replaced.mustHaveSeenNothing()
	w.expectFaults("body is over 64 MiB")
}
