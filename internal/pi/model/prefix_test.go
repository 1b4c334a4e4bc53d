package model

import (
	"strings"
	"testing"
)

// asked is a request whose branch and messages are the letters of two words.
func asked(session, branch, messages string, changes ...func(*Request)) Request {
	request := Request{
		Session: session, Branch: strings.Split(branch, ""), System: "Be brief.\nIt is noon.",
		Tools: []string{"read", "bash"}, ToolDigests: []string{"r", "b"},
	}
	for _, letter := range messages {
		request.Messages = append(request.Messages, Message{Role: "user", Text: string(letter), Digest: string(letter)})
	}
	for _, change := range changes {
		change(&request)
	}
	return request
}

func TestCheckPrefixes(t *testing.T) {
	first := asked("s", "12", "ab")
	then := func(change func(*Request)) []Request { return []Request{first, asked("s", "123", "abc", change)} }
	for name, test := range map[string]struct {
		requests []Request
		want     string
	}{
		"more messages":      {[]Request{first, asked("s", "123", "abc")}, ""},
		"a retry":            {[]Request{first, asked("s", "123", "ab")}, ""},
		"another session":    {[]Request{first, asked("t", "12", "x"), asked("s", "123", "abc")}, ""},
		"a summary":          {[]Request{first, asked("", "", "x"), asked("s", "123", "abc")}, ""},
		"a move":             {[]Request{first, asked("s", "14", "ax"), asked("s", "145", "axy")}, ""},
		"a compaction":       {[]Request{first, asked("s", "45", "x"), asked("s", "456", "xy")}, ""},
		"no request":         {nil, "nothing was compared"},
		"only new sessions":  {[]Request{first, asked("t", "123", "abc")}, "nothing was compared"},
		"a dropped note":     {[]Request{first, asked("s", "123", "acd")}, `message 2 (user) had "b", and now has "c"`},
		"fewer messages":     {[]Request{first, asked("s", "123", "a")}, `message 2 (user) is gone: "b"`},
		"behind another's":   {[]Request{first, asked("t", "7", "x"), asked("s", "123", "x")}, "request 3 does not begin with request 1"},
		"after a compaction": {[]Request{first, asked("s", "45", "x"), asked("s", "456", "y")}, "request 3 does not begin with request 2"},
		"another image":      {then(func(r *Request) { r.Messages[0].Digest = "z" }), "message 1 (user) has the same text"},
		"the tools' order":   {then(func(r *Request) { r.Tools = []string{"bash", "read"} }), `are now ["bash" "read"]`},
		"a tool's schema":    {then(func(r *Request) { r.ToolDigests[1] = "z" }), `the tool "bash" has another`},
		"a clock in the prompt": {
			then(func(r *Request) { r.System = "Be brief.\nIt is night." }), `had "It is noon.", and now has "It is night."`,
		},
	} {
		err := CheckPrefixes(test.requests)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
