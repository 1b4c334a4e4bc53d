package model

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Value names a part of a tool's result, for later replies to use.
type Value struct {
	name, tool string
	pattern    *regexp.Regexp
	used       bool
}

const (
	nameSource   = `[A-Za-z_][\w-]*`
	stringSource = `"(?:[^"\\]|\\.)*"`
	// resultRunes is how much of a result is shown when a value is not in it.
	resultRunes = 1000
)

var (
	valueName           = regexp.MustCompile(`^` + nameSource + `$`)
	placeholder         = regexp.MustCompile(`\{\{` + nameSource + `\}\}`)
	stringOrPlaceholder = regexp.MustCompile(stringSource + `|` + placeholder.String())
	stringOrLayout      = regexp.MustCompile(`(` + stringSource + `)|\s+`)
)

// NewValue stands for the one group of pattern, in the newest result of the tool.
func NewValue(name, tool, pattern string) (*Value, error) {
	expression, err := regexp.Compile(pattern)
	switch {
	case !valueName.MatchString(name):
		return nil, fmt.Errorf("%q cannot name a value: use letters, digits, _ and -, and begin with a letter", name)
	case err != nil:
		return nil, err
	case expression.NumSubexp() != 1:
		return nil, fmt.Errorf("%s must have one group in brackets, around the value, and has %d", pattern, expression.NumSubexp())
	}
	return &Value{name: name, tool: tool, pattern: expression}, nil
}

// Name lets the replies that are added from now on use the value. It replaces an earlier one of the same name.
func (s *Script) Name(value *Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(s.values, value)
}

func (v *Value) placeholder() string { return "{{" + v.name + "}}" }

func (v *Value) in(request Request) (string, error) {
	sought := fmt.Sprintf("the value %q is to match %s in the newest result of %q", v.name, v.pattern, v.tool)
	var others []string
	for _, message := range slices.Backward(request.Messages) {
		if message.Tool == v.tool {
			if at := v.pattern.FindStringSubmatchIndex(message.Text); at != nil && at[2] >= 0 {
				return message.Text[at[2]:at[3]], nil
			}
			return "", fmt.Errorf("%s, which is %.*q", sought, resultRunes, message.Text)
		}
		if message.Tool != "" && !slices.Contains(others, message.Tool) {
			others = append(others, message.Tool)
		}
	}
	return "", fmt.Errorf("%s, but the request has results only of %q", sought, others)
}

// values are in the order in which they were named.
type values []*Value

// usedBy returns the newest value of each name that the reply has.
func (all values) usedBy(reply Reply) (used values) {
	for _, value := range slices.Backward(all) {
		hidden := slices.ContainsFunc(used, func(newer *Value) bool { return newer.name == value.name })
		if !hidden && slices.ContainsFunc(reply.blocks(), func(part block) bool { return strings.Contains(part.Text, value.placeholder()) }) {
			used = append(used, value)
		}
	}
	return used
}

func (all values) noteUse(reply Reply) {
	for _, value := range all.usedBy(reply) {
		value.used = true
	}
}

// template is compacted for a call that may have placeholders, which it keeps.
func (all values) template(call Call) (Call, error) {
	zeros := filling{}
	for _, value := range all.usedBy(Reply{Calls: []Call{call}}) {
		zeros[value.placeholder()] = "0"
	}
	if len(zeros) == 0 {
		return call.compacted()
	}
	_, err := zeros.intoCall(call)
	return Call{Tool: call.Tool, Arguments: stringOrLayout.ReplaceAllString(call.Arguments, "$1"), Result: call.Result}, err
}

func (all values) find(reply Reply, request Request) (found filling, err error) {
	found = filling{}
	for _, value := range all.usedBy(reply) {
		if found[value.placeholder()], err = value.in(request); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// filling has the text for each placeholder.
type filling map[string]string

func (f filling) into(reply Reply) (_ Reply, err error) {
	reply.Thinking = f.intoText(reply.Thinking, unescaped)
	reply.Text = f.intoText(reply.Text, unescaped)
	reply.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		if reply.Calls[i], err = f.intoCall(call); err != nil {
			return reply, err
		}
	}
	return reply, nil
}

func unescaped(text string) string { return text }

func (f filling) intoText(text string, spell func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		if value, named := f[written]; named {
			return spell(value)
		}
		return written
	})
}

func (f filling) intoCall(call Call) (_ Call, err error) {
	call.Arguments = stringOrPlaceholder.ReplaceAllStringFunc(call.Arguments, func(written string) string {
		value, bare := f[written]
		if !bare {
			return f.intoText(written, escaped)
		}
		if !json.Valid([]byte(value)) {
			err = fmt.Errorf("%s has no quotes in the arguments of %q, but %.*q is no number, nor other JSON", written, call.Tool, resultRunes, value)
		}
		return value
	})
	if err != nil {
		return call, err
	}
	return call.compacted()
}
