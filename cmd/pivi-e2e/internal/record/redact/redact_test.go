package redact

import (
	"strings"
	"testing"
)

// The secrets are put together here, so that no scanner takes this file for a leak.
var random = strings.Repeat("aB3d", 10)

func cleaned(texts ...string) string {
	r := New("/home/kestrel/work/shop", "/Users/j.doe")
	for _, text := range texts {
		r.Learn(text)
	}
	return r.Clean(strings.Join(texts, "\n"))
}

func TestEachKindOfSecretGoes(t *testing.T) {
	for _, c := range []struct{ before, secret, after string }{
		{"use ", "sk-" + "ant-api03-" + random, "."},
		{"", "sk_" + "live_" + random, ""},
		{"(", "AI" + "za" + random, ")"},
		{"", "gh" + "p_" + random, ""},
		{"", "github_" + "pat_" + random, ""},
		{"id ", "AK" + "IA" + strings.Repeat("A7", 8), ""},
		{"aws_secret_access_key = ", random + "/+", ""},
		{"", "xo" + "xb-12-" + random, ""},
		{"https://hooks.slack" + ".com/services/", "T0/B0/" + random, ""},
		{"", "ey" + "J" + random + ".ey" + "J" + random + "." + random, ""},
		{"postgres://app:", "p@ss", "@db/shop"},
		{"curl -u me:", "plain", " x"},
		{`-H "Authorization: Bearer `, "opaque", `"`},
		{`{\"authorization\": \"Basic `, "dXNlcg==", `\"}`},
		{"export DEPLOY_TOKEN=", "abcdef", " && go"},
		{"DB_PASSWORD: ", "postgres", ""},
		{`{"password": "`, "open sesame", `"}`},
		{"const apiKey = '", "letters", "';"},
		{"//registry/:_authToken=", random, ""},
		{"https://x.test/a?key=", random, "&b=1"},
		{"login --password ", "tide42x", " now"},
		{"my password is ", "tide42x", " so"},
		{`{"type": "oauth", "refresh": "`, random, `"}`},
		{"\x1b[32m", "sk-" + random, "\x1b[0m"},
		{"A_TOKEN=\x1b[1m", "tide42x", "\x1b[0m"},
		{"?q=Bearer%20", "sk-" + random, ""},
		{`{"Cookie": "sid=`, "opaque-id", `"}`},
		{"Authorization: ApiKey ", "tide42x9", ""},
		{"https://", random, "@git.test/a.git"},
		{"  password: ", "seahorse", "\r\n"},
		{"+12 db_password = ", "seahorse", ""},
		{"app.db.password=", "seahorse", ""},
		{"X-Api-Key: ", "seahorse", ""},
		{"DB_PASSWORD=", "*a1&b;c", ""},
		{"export API_TOKEN='", `a "b" c`, "'"},
		{`"client_secret": "`, "it's a b", `"`},
		{"apiKey: `", "letters", "`"},
		{`const apiKey: string = "`, "letters", `";`},
		{`os.environ["API_KEY"] = "`, "letters", `"`},
		{`STRIPE_KEY = "`, "tide42x", `"`},
		{"<password>", "seahorse", "</password>"},
		{`"auth": "`, random, `"`},
	} {
		if got, want := cleaned(c.before+c.secret+c.after), c.before+Mark+"1"+c.after; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCodeAndProseStay(t *testing.T) {
	for _, text := range []string{
		"const token = getToken(user2);", "password: string;", "maxTokens: 4096", "MAX_TOKEN=4096", "API_KEY=$API_KEY",
		"apiKey: process.env.KEY2", "Authorization: Bearer ${token}", "the bearer of news", "task-management-for-busy-people-v2",
		"https://example.test:8080/a@b", "token = tokens[0]", "the secret is elsewhere", "/home/feed/index.html",
		"self.token = token", "token = next_token", "  token: Token,", `STORAGE_KEY = "todos"`, "ssh://git@example.test/a", "A_TOKEN=******",
		`ask("Password: ", hide, "x")`, "Authorization: required everywhere",
		"/home/kestrels/a", "-----BEGIN PUBLIC KEY-----\n" + random,
	} {
		if got := cleaned(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestASecretGoesFromEveryTextButACommonWordDoesNot(t *testing.T) {
	got := cleaned("try tide42x, postgres", "A_TOKEN=tide42x", "B_PASSWORD=postgres")
	if want := "try REDACTED-1, postgres\nA_TOKEN=REDACTED-1\nB_PASSWORD=REDACTED-2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPrivateKeyKeepsItsLines(t *testing.T) {
	begin, end := "-----BEGIN PRIVATE"+" KEY-----", "-----END PRIVATE"+" KEY-----"
	for _, feed := range []string{"\n", "\r\n", `\n`} {
		got := cleaned(strings.Join([]string{begin, random, "x" + random, "Zm8=", end, "aVeryLongIdentifierAfterIt"}, feed))
		want := strings.Join([]string{begin, Mark + "1", Mark + "2", Mark + "3", end, "aVeryLongIdentifierAfterIt"}, feed)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryValueOfAnEnvFileGoes(t *testing.T) {
	const text = "PORT=3000\nDEBUG=true\nexport DSN=\"two words\"\r\nSALT=pepper\n"
	r := New("", "")
	r.LearnSettings(text)
	if got, want := r.Clean(text), "PORT=3000\nDEBUG=true\nexport DSN=\"REDACTED-1\"\r\nSALT=REDACTED-2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEnvFilesValueGoesWhole(t *testing.T) {
	for _, value := range [][3]string{{"'", `a"b`, "' # c"}, {"", "it's", ""}, {"", "$2b$10$abc", ""}, {`"`, `a\"b`, `"`}} {
		r := New("", "")
		text := "A=" + strings.Join(value[:], "")
		if r.LearnSettings(text); r.Clean(text) != "A="+value[0]+Mark+"1"+value[2] {
			t.Errorf("%q became %q", text, r.Clean(text))
		}
	}
}

func TestPathsGo(t *testing.T) {
	for text, want := range map[string]string{
		"cd /home/kestrel/work/shop && cat /home/kestrel/work/shop/a.txt": "cd . && cat ./a.txt",
		"~/work/shop/a.txt":                   "./a.txt",
		"/home/kestrel/work/shop-old/a":       "~/work/shop-old/a",
		"PATH=/bin:/home/kestrel/bin":         "PATH=/bin:~/bin",
		"It is in /Users/j.doe.":              "It is in ~.",
		"/home/other/.cache and /home/other":  "~/.cache and ~",
		"sessions/--home-kestrel-work-shop--": "sessions/--home-user-work-shop--",
		"--Users-j.doe-x--":                   "--Users-user-x--",
		"%2Fhome%2Fkestrel%2Fa":               "%2Fhome%2Fuser%2Fa",
		`\/home\/kestrel\/a`:                  `\/home\/user\/a`,
		"/mnt/backup/home/kestrel/a":          "/mnt/backup/home/user/a",
		`C:\\Users\\j.doe\\a`:                 `C:\\Users\\user\\a`,
	} {
		if got := cleaned(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if got := New("/app", "/root").Clean("/app/a src/app/b /application /root/c /rooted"); got != "./a src/app/b /application ~/c /rooted" {
		t.Errorf("got %q", got)
	}
}
