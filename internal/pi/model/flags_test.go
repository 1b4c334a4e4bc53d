package model

import (
	"strings"
	"testing"
)

func TestARestartDropsTheFlagsThatBeginASession(t *testing.T) {
	for _, each := range [][3]string{
		{"--session-id a --plan", "--mode rpc", "--session-id a --plan --mode rpc"},
		{"--session-id a --plan", "--session b", "--plan --session b"},
		{"--plan --fork a --session-id", "--session b", "--plan --session b"},
	} {
		if got := strings.Join(WithFlags(strings.Fields(each[1]), strings.Fields(each[0])), " "); got != each[2] {
			t.Errorf("%q before %q gave %q", each[0], each[1], got)
		}
	}
}
