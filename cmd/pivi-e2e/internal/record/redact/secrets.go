package redact

import (
	"regexp"
	"slices"
	"strings"
)

const (
	secretName = `(?i:(?:token|secret|pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd|credentials?|(?:api|access|secret|private|auth|account|signing|encryption|master|license)[_.-]?key)(?:_base)?)`
	// assigned leads from a name to the quote of its value, in JSON, a shell or code.
	assigned = `\\?["']?\]?(?:: \w+ =|\s*(?::=|=>|[:=]))\s*\\?`
	// margin may be before a setting: its indent, and the marks of a diff or a list.
	margin = `^[\s\d:+-]*`
	// unquoted is a value that ends where a shell, a URL or a list would end it.
	unquoted = `[^\s"'\x60\\,;&<>(){}\[\]]`
)

// rule finds secrets in a line that has one of its hints, in lower case. Its second group is the secret,
// and its first what comes right before. The hints spare most lines the slow search.
type rule struct {
	hints   []string
	pattern *regexp.Regexp
	// doubtful is for a place where code and prose have ordinary words too.
	doubtful bool
}

var nameHints = []string{"token", "secret", "pass", "pwd", "credential", "key"}

var rules = []rule{
	{
		hints:    []string{"sk-", "k_live", "k_test", "whsec_", "aiza", "ya29.", "gsk_", "xai-", "hf_", "pplx-", "nvapi-", "r8_"},
		pattern:  regexp.MustCompile(`()(?:\b|\\n|%[[:xdigit:]]{2})((?:sk-|[sr]k_(?:live|test)_|whsec_|AIza|ya29\.|gsk_|xai-|hf_|pplx-|nvapi-|r8_)[\w-]{20,})`),
		doubtful: true,
	},
	{
		hints: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-", "xox", "xapp-", "akia", "asia", "sg."},
		pattern: regexp.MustCompile(`()((?:gh[pousr]_|github_pat_)\w{20,}|(?:glpat-|pypi-A|xox[a-z]-|xapp-)[\w-]{10,}|npm_[[:alnum:]]{30,}|` +
			`(?:AKIA|ASIA)[A-Z0-9]{16}\b|SG\.[\w-]{16,}\.[\w-]{16,})`),
	},
	{hints: []string{"eyj"}, pattern: regexp.MustCompile(`()(eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*)`)},
	{hints: []string{"hooks"}, pattern: regexp.MustCompile(`(hooks\.slack\.com/services/|discord\.com/api/webhooks/)([\w/-]{20,})`)},
	{hints: []string{"://"}, pattern: regexp.MustCompile(`(://[^\s/:@"']*:)([^\s/"']+)@`)},
	{hints: []string{"://"}, pattern: regexp.MustCompile(`(https?://)([\w-]{20,})@`), doubtful: true},
	{hints: []string{"curl"}, pattern: regexp.MustCompile(`((?:\s-u|--user) ["']?[^\s:"']+:)(` + unquoted + `+)`)},
	{hints: []string{"authorization"}, pattern: regexp.MustCompile(`(?i)(authorization\\?["']?\s*[:=]\s*\\?["']?(?:bearer|basic|token|bot) )([\w.~+/=-]{4,})`)},
	{hints: []string{"authorization", "bearer"}, pattern: regexp.MustCompile(`(?i)(bearer |authorization\\?["']?\s*[:=]\s*\\?["']?(?:[a-z-]+ )?)([\w.~+/=-]{8,})`), doubtful: true},
	{hints: []string{"cookie"}, pattern: regexp.MustCompile(`(?i)(cookie\\?["']?:\s*\\?["']?[\w.-]+=)([^\r\n"'\\]{8,})`)},
	// These are the fields of Pi's auth.json, and of Docker's config.json.
	{hints: []string{`"key"`, `"access"`, `"refresh"`, `"auth"`}, pattern: regexp.MustCompile(`("(?:key|access|refresh|auth)":\s*")([\w.~+/=-]{24,})"`), doubtful: true},
	{hints: nameHints, pattern: regexp.MustCompile(`(` + secretName + assigned + `["'\x60])([^\s"'\x60\\]{4,})\\?["'\x60]`)},
	{hints: nameHints, pattern: regexp.MustCompile(`(` + secretName + assigned + `")([^\s",)][^"\n]{2,}[^"\n\\])\\?"`)},
	{hints: nameHints, pattern: regexp.MustCompile(`(` + secretName + assigned + `')([^\s',)][^'\n]{2,}[^'\n\\])\\?'`)},
	{hints: []string{"_key"}, pattern: regexp.MustCompile(`(_KEY` + assigned + `["'])([^\s"'\\]{6,})\\?["']`), doubtful: true},
	{hints: nameHints, pattern: regexp.MustCompile(`(` + secretName + `>)([^\s<]{4,})</`)},
	// A line that is one setting and no more has no code around its value.
	{hints: nameHints, pattern: regexp.MustCompile(margin + `(?:export )?[\w.-]*?(` + secretName + `=)([^\s"'\x60(\[][^\s(\[]{2,}[^\s,;)])\s*$`)},
	{hints: nameHints, pattern: regexp.MustCompile(margin + `[\w-]*?(` + secretName + `(?::| =) +)([\pL\pN!#%&*+/=?@^~-]{4,})\s*$`)},
	{hints: nameHints, pattern: regexp.MustCompile(`((?:TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)|_PASS|_PWD|_KEY)(?:=|: )|--[\w-]*(?:password|token|secret|api-key)=)(` + unquoted + `{4,})`)},
	{hints: nameHints, pattern: regexp.MustCompile(`((?:` + secretName + `|_auth|[?&]key)(?:\s*[:=]\s*| is )|--[\w-]*(?:password|token|secret|api-key) )(` + unquoted + `{6,})(?:$|[^(\w])`), doubtful: true},
}

var (
	secretField = regexp.MustCompile(`(?:` + secretName + `|(?i:authorization|cookie))$`)
	// notSecret is a reference to a secret, or a setting that is none.
	notSecret      = regexp.MustCompile(`^(?:\$(?:\D|\d+$)|[<{%]|\*\*|\.\.\.|~?\.?/\w+/|process\.env|os\.environ|` + Mark + `|(?i:true|false|null|none|undefined|string|number|\d{1,5})$)`)
	digitAndLetter = regexp.MustCompile(`\d.*[A-Za-z]|[A-Za-z].*\d`)
	setting        = regexp.MustCompile(`(?m)(?:^|[\s:+-])([A-Za-z_]\w*[ \t]*=[ \t]*)(?:(")((?:[^\r\n"\\]|\\.)+)|(')([^\r\n']+)|([^\s"'](?:[^\r\n]*\S)?))`)
	privateKey     = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----`)
	keyBody        = regexp.MustCompile(`^(?:\s|\\+[rn]|["',]|\d{1,6}[:\s]|[\w-]+: .*|[\w+/=]{16,})*(?:[\w+/=]{1,15}(?:\s|\\+[rn]|["',])*-----END)?`)
	keyLine        = regexp.MustCompile(`(?:\\+[rn])?([\w+/=]*)`)
)

func (r *Redactor) learnLine(line string) {
	lower := strings.ToLower(line)
	for _, rule := range rules {
		if !slices.ContainsFunc(rule.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, match := range rule.pattern.FindAllStringSubmatch(line, -1) {
			if secret := match[2]; !notSecret.MatchString(secret) && (!rule.doubtful || looksRandom(secret)) {
				r.add(match[1], secret)
			}
		}
	}
}

func looksRandom(text string) bool {
	return digitAndLetter.MatchString(text) || (len(text) >= 24 && text != strings.ToLower(text) && !strings.Contains(text, "."))
}

// learnPrivateKeys takes each line of a key by itself, so that a file keeps its number of lines.
func (r *Redactor) learnPrivateKeys(text string) {
	for _, after := range privateKey.Split(text, -1)[1:] {
		for _, line := range keyLine.FindAllStringSubmatch(keyBody.FindString(after), -1) {
			if len(line[1]) >= 16 {
				r.add("", line[1])
			} else if strings.HasSuffix(line[1], "=") && len(line[1]) >= 4 {
				r.add("\n", line[1])
				r.add(`\n`, line[1])
			}
		}
	}
}

// LearnField is Learn for the value of a JSON object's field, whose name may give it away.
func (r *Redactor) LearnField(name, value string) {
	if r.Learn(value); len(value) >= 4 && secretField.MatchString(name) && !notSecret.MatchString(value) {
		r.add("", value)
	}
}

// LearnSettings is for the text of a .env file, in which any value may be a secret.
func (r *Redactor) LearnSettings(text string) {
	for _, match := range setting.FindAllStringSubmatch(text, -1) {
		if quote, value := match[2]+match[4], match[3]+match[5]+match[6]; !notSecret.MatchString(value) {
			r.add(match[1]+quote, value)
		}
	}
}
