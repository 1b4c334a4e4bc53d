package e2ecli

import (
	"os"
	"regexp"
	"strings"

	"pivi/harness"
)

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellQuote(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// program is how the user starts this program. A binary that `go run` built has no lasting path.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/pivi-e2e"
	}
	return shellQuote(os.Args[0])
}

// rerun is the command that runs one scenario again, with the flags that shape its world.
func (f *runFlags) rerun(location string, injected bool) string {
	words := []string{program()}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag, shellQuote(value))
			}
		}
	}
	add("plugin", f.plugins...)
	add("init", f.init)
	add("extension", f.extensions...)
	add("steps", f.steps...)
	add("nvim", f.nvim)
	add("pi", f.pi)
	if f.timeout != harness.DefaultTimeout {
		add("timeout", f.timeout.String())
	}
	if f.userConfig {
		words = append(words, "--user-config")
	}
	if injected {
		add("inject", f.inject)
	}
	if strings.HasPrefix(location, "-") {
		location = "./" + location
	}
	return strings.Join(append(words, shellQuote(location)), " ")
}
