package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// request has a message of 1,000 tokens for each letter, and a breakpoint on the last.
func request(letters string) []byte {
	var messages []string
	for at, letter := range letters {
		mark := ""
		if at == len(letters)-1 {
			mark = `,"cache_control":{"type":"ephemeral"}`
		}
		text := strings.Repeat(string(letter), 1000*bytesPerToken-len(`{"text":"","type":"text"}`))
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":[{"type":"text","text":%q%s}]}`, text, mark))
	}
	return []byte(`{"messages":[` + strings.Join(messages, ",") + `]}`)
}

func TestTheBillFollowsTheCacheRules(t *testing.T) {
	for name, test := range map[string]struct {
		requests []string
		want     []float64 // thousands of tokens read, written and plain
	}{
		"a request that grows":          {[]string{"ab", "abc", "abcd"}, []float64{5, 4, 0}},
		"a last block that is dropped":  {[]string{"abn", "abcn"}, []float64{0, 7, 0}},
		"a change at the start":         {[]string{"ab", "xbc"}, []float64{0, 5, 0}},
		"a prefix that is too short":    {[]string{"a", "ab"}, []float64{0, 2, 1}},
		"an entry just within reach":    {[]string{"ab", "ab" + strings.Repeat("c", 19)}, []float64{2, 21, 0}},
		"an entry that is out of reach": {[]string{"ab", "ab" + strings.Repeat("c", 20)}, []float64{0, 24, 0}},
	} {
		var b bill
		for _, letters := range test.requests {
			if err := b.add(request(letters)); err != nil {
				t.Fatal(err)
			}
		}
		if got := []float64{b.read / 1000, b.written / 1000, b.plain / 1000}; !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
