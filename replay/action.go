package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pivi/internal/term/keys"
)

// Action is one thing that happens to a component. Type says which other fields count.
type Action struct {
	Type  string `json:"type"`            // input, key, text, resize, wait or model
	Label string `json:"label,omitempty"` // names the frame; generated when empty

	Data string `json:"data,omitempty"` // input: exact bytes
	Key  string `json:"key,omitempty"`  // key: a name such as enter, page-down or ctrl+c
	Text string `json:"text,omitempty"` // text: sent as it is, in one piece

	Columns int `json:"columns,omitempty"` // resize: zero keeps the width
	Rows    int `json:"rows,omitempty"`    // resize: zero keeps the height

	MS int `json:"ms,omitempty"` // wait: milliseconds; zero means 100

	Prompt   string `json:"prompt,omitempty"`   // model
	Model    string `json:"model,omitempty"`    // model: empty for Pi's default
	Thinking string `json:"thinking,omitempty"` // model: empty means low
}

var thinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

// Validate says why the action cannot be replayed, if it cannot.
func (a Action) Validate() error {
	switch a.Type {
	case "input":
		return a.require("data", a.Data)
	case "text":
		return a.require("text", a.Text)
	case "key":
		if err := a.require("key", a.Key); err != nil {
			return err
		}
		if _, known := keys.FromPi(a.Key); !known {
			return fmt.Errorf("unknown key %s: use %s", quote(a.Key), keys.PiNames)
		}
		return nil
	case "resize":
		if a.Columns == 0 && a.Rows == 0 {
			return fmt.Errorf("a resize needs columns, rows or both, from 1 to %d", maxSize)
		}
		return checkOptionalSize(a.Columns, a.Rows)
	case "wait":
		if a.MS == 0 {
			return nil
		}
		return checkWait(a.MS)
	case "model":
		if a.Thinking != "" && !slices.Contains(thinkingLevels, strings.ToLower(a.Thinking)) {
			return fmt.Errorf("unknown thinking level %s: use %s", quote(a.Thinking), strings.Join(thinkingLevels, ", "))
		}
		return a.require("prompt", strings.TrimSpace(a.Prompt))
	case "":
		return errors.New(`it has no "type": ` + typeAdvice)
	}
	return fmt.Errorf("unknown type %s: %s", quote(a.Type), typeAdvice)
}

const typeAdvice = "use input, key, text, resize, wait or model"

func (a Action) require(field, value string) error {
	if value == "" {
		return fmt.Errorf("the type %s needs a %q that is not empty", a.Type, field)
	}
	return nil
}

func checkWait(ms int) error {
	if ms < 1 || ms > maxWaitMS {
		return fmt.Errorf("a wait must be from 1 to %d ms, not %d", maxWaitMS, ms)
	}
	return nil
}

// thinking is the action's level, or else the one in a model name such as "sonnet:high".
func (a Action) thinking() string {
	if suffix := a.Model[strings.LastIndex(a.Model, ":")+1:]; a.Thinking == "" && suffix != a.Model && slices.Contains(thinkingLevels, suffix) {
		return suffix
	}
	return strings.ToLower(cmp.Or(a.Thinking, defaultThinking))
}

// describe names a valid action that leaves the frame at this size.
func (a Action) describe(columns, rows int) string {
	switch a.Type {
	case "input":
		return "input " + quote(a.Data)
	case "text":
		return "text " + quote(a.Text)
	case "key":
		return "key " + keys.CanonicalPi(a.Key)
	case "resize":
		return fmt.Sprintf("resize %dx%d", columns, rows)
	case "wait":
		return fmt.Sprintf("wait %d ms", cmp.Or(a.MS, defaultWaitMS))
	}
	return "model " + quote(a.Prompt)
}

// quote shows the start of a user's text, with its controls spelled out.
func quote(text string) string {
	const most = 40
	if utf8.RuneCountInString(text) <= most {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%.*q...", most, text)
}
