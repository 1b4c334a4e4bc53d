package soak

import (
	"os/exec"
	"slices"
	"strings"
)

// anchor is in each of the files once, and is what the agent's edits look for.
const anchor = "anchor"

// files are those that the user and the agent both work in all the time. Nobody moves or removes them.
var files = []string{"a.txt", "b.txt", "crlf.txt"}

const nestedRepository = "vendor/lib"

const makeProject = `
printf 'first\nanchor\nlast\n' | tee a.txt > b.txt
printf 'first\r\nanchor\r\nlast\r\n' > crlf.txt
printf '*.log\nbuild/\n' > .gitignore
mkdir -p build src/deep vendor/lib
for name in src/one.txt src/deep/two.txt three.txt vendor/lib/four.txt; do printf 'first\nmiddle\nlast\n' > $name; done
printf '\000\001\377' > src/five.bin
ln -s three.txt six.link
commit() { git init -q --template= && git add . && git -c user.name=Soak -c user.email=soak@example.com commit -qm Start; }
`

// makeProject commits the outer repository first, so that the nested one is no submodule of it.
func (w *walk) makeProject() {
	script := makeProject
	if w.inGit {
		script += "commit\n"
	}
	shell := exec.CommandContext(w.t.Context(), "sh", "-ec", script+"cd "+nestedRepository+"\ncommit")
	shell.Dir = w.Sandbox().Project()
	shell.Env = w.Sandbox().EnvironWith(map[string]string{"GIT_CONFIG_NOSYSTEM": "1"})
	if output, err := shell.CombinedOutput(); err != nil {
		w.t.Fatalf("make the project: %v\n%s", err, output)
	}
}

func isShared(path string) bool { return slices.Contains(files, path) }

func isIgnored(path string) bool { return strings.HasSuffix(path, ".log") || isWithin(path, "build") }

func lineEnd(path string) string {
	if path == "crlf.txt" {
		return "\r\n"
	}
	return "\n"
}

// others are the paths that fit, of those that the agent is free to move and remove.
func (w *walk) others(fits func(node) bool) []string {
	return slices.DeleteFunc(pathsOf(w.now.project), func(path string) bool {
		return isShared(path) || isIgnored(path) || isOfGit(path) || path == ".gitignore" || isWithin(nestedRepository, path) ||
			!fits(w.now.project[path])
	})
}
