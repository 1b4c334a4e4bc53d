package main

import "testing"

func TestChoose(t *testing.T) {
	for _, test := range []struct {
		wanted []string
		format bool
		want   string
	}{
		{want: "golangci-lint, golangci-lint-darwin, stylua, selene, lua-language-server, biome, tsc, tsc-npm, tsc-page, tsc-trial-page"},
		{wanted: []string{"tsc", "selene"}, want: "tsc, selene"},
		{format: true, want: "golangci-lint, stylua, biome"},
		{wanted: []string{"tsc"}, format: true, want: `no formatter is called "tsc": choose from golangci-lint, stylua, biome`},
	} {
		chosen, err := choose(test.wanted, test.format)
		got := names(chosen)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("choose(%q, %v) = %s, want %s", test.wanted, test.format, got, test.want)
		}
	}
}

func TestProgressBarsAreDroppedAndFindingsKept(t *testing.T) {
	const output = "Starting\r   \r>== 1/3\r   \ra.lua:1: unused\n  a line of source\r\n>>> 3/3\rDone\n"
	if got, want := withoutProgress(output), "a.lua:1: unused\n  a line of source\r\nDone\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
