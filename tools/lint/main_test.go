package main

import "testing"

func TestChoose(t *testing.T) {
	for _, test := range []struct {
		wanted []string
		format bool
		want   string
	}{
		{want: "golangci-lint, golangci-lint-darwin, stylua, selene, lua-language-server, biome, tsc, tsc-page, tsc-trial-page"},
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
