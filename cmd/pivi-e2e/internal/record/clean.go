package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/record/redact"
	"pivi/internal/feature"
)

var envFile = regexp.MustCompile(`(?:^|[\s/@])(?:\.env(?:rc|\.[\w.-]+)?|\.dev\.vars|(?:prod|production|local|dev|secrets?)\.env)(?:$|[\s;|&"'])`)

// clean takes paths and secrets out of every text, before anything is made of it. It counts the secrets.
func (c *conversation) clean(project, home string) int {
	redactor := redact.New(project, home)
	redactor.Learn(c.name)
	for _, e := range slices.Concat(c.earlier, c.events) {
		for _, text := range e.texts() {
			redactor.Learn(*text)
		}
		for _, call := range e.calls {
			call.teach(redactor)
		}
	}
	c.name = redactor.Clean(c.name)
	for _, e := range c.events {
		for _, text := range e.texts() {
			*text = redactor.Clean(*text)
		}
		for _, call := range e.calls {
			call.arguments = mapStrings(call.arguments, func(field, text string) string {
				return call.fitted(redactor.CleanField(field, text))
			})
		}
	}
	return redactor.Secrets()
}

func (e *event) texts() []*string {
	texts := []*string{&e.text, &e.thinking, &e.failure, &e.model}
	for i := range e.remarks {
		texts = append(texts, &e.remarks[i])
	}
	for _, call := range e.calls {
		texts = append(texts, &call.tool, &call.result, &call.diff)
	}
	return texts
}

func (c *call) teach(redactor *redact.Redactor) {
	texts := []string{c.result, c.diff}
	aboutEnv := false
	mapStrings(c.arguments, func(field, text string) string {
		redactor.LearnField(field, text)
		aboutEnv = aboutEnv || (slices.Contains([]string{"path", "command"}, field) && strings.Contains(text, ".") && envFile.MatchString(text))
		aboutEnv = aboutEnv || (field == "path" && strings.HasSuffix(text, ".env"))
		texts = append(texts, text)
		return text
	})
	if aboutEnv {
		redactor.LearnSettings(strings.Join(texts, "\n"))
	}
}

// fitted cuts an argument to what one line of a feature holds, since JSON cannot break a string.
func (c *call) fitted(text string) string {
	const room = feature.MaxLineBytes - 1000
	if len(quoteJSON(text)) <= room {
		return text
	}
	c.remarks = append(c.remarks, "An argument is cut short, since a line of a feature has up to 64 KB.")
	c.inexact = true
	for size := room; len(quoteJSON(text)) > room; size = size * 9 / 10 {
		text = feature.Pieces(text, size)[0]
	}
	return text
}

// mapStrings rewrites each string of valid JSON, keys too, and keeps their order. field is the key of a value.
func mapStrings(source string, change func(field, text string) string) string {
	var out strings.Builder
	field := ""
	for {
		start := strings.IndexByte(source, '"')
		if start < 0 {
			return out.String() + source
		}
		end := start + 1
		for ; source[end] != '"'; end++ {
			if source[end] == '\\' {
				end++
			}
		}
		var text string
		_ = json.Unmarshal([]byte(source[start:end+1]), &text) // It is a string.
		if strings.TrimSpace(source[:start]) != ":" {
			field = ""
		}
		out.WriteString(source[:start] + quoteJSON(change(field, text)))
		field, source = text, source[end+1:]
	}
}

// quoteJSON spells a text as a JSON string that a doc string holds as it is.
func quoteJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	var out strings.Builder
	var before rune
	for _, r := range strings.TrimSuffix(quoted.String(), "\n") {
		// Gherkin could take a backslash and a backtick for an escape of its own.
		if feature.IsUnwritable(r) || r == '\uFEFF' || (r == '`' && before == '\\') {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
		before = r
	}
	return out.String()
}
