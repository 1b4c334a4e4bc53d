package soak

import (
	"path"
	"slices"
	"strings"
)

// action is one kind of change, in the shell and in Lua. In both, {old} is a path that is there, {new} one that is
// not, {word} and {more} are new words, and {end} is the line end of {old}.
type action struct {
	name string
	// old lists the paths to choose from. It is nil for an action that needs none.
	old        func(*walk) []string
	shell, lua string
}

func sharedFiles(*walk) []string { return files }

func otherTexts(w *walk) []string { return w.others(node.isText) }

func anyTexts(w *walk) []string { return slices.Concat(files, files, otherTexts(w)) }

func ofKind(kinds ...string) func(*walk) []string {
	return func(w *walk) []string {
		return w.others(func(found node) bool { return slices.Contains(kinds, found.kind) })
	}
}

func binaries(w *walk) []string {
	return w.others(func(found node) bool { return found.kind == fileKind && !found.isText() })
}

func inOuterRepository(w *walk) []string {
	return slices.DeleteFunc(ofKind(fileKind)(w), func(name string) bool { return !w.inGit || isWithin(name, nestedRepository) })
}

const createInLua = `vim.fn.writefile({ "first", "{word}", "last" }, "{new}")`

var actions = []action{
	{"append", anyTexts, `printf '{word}{end}' >> {old}`, `local file = io.open("{old}", "ab") file:write("{word}{end}") file:close()`},
	{"sed -i", anyTexts, `sed -i 's/^first/& {word}/' {old}`, ""},
	{"two hunks", sharedFiles, `sed -i 's/^first/& {word}/; s/^last/& {more}/' {old}`, ""},
	{"drop a line", otherTexts, `sed -i '2d' {old}`, ""},
	{"replace", anyTexts, `cp {old} {new} && printf '{word}{end}' >> {new} && mv {new} {old}`, ""},
	{"create", nil, `printf 'first\n{word}\nlast\n' > {new}`, createInLua},
	{"remove", ofKind(fileKind, linkKind), `rm {old}`, `os.remove("{old}")`},
	{"mv", ofKind(fileKind, linkKind), `mv {old} {new}`, `os.rename("{old}", "{new}")`},
	{"git mv", inOuterRepository, `git add {old} && git mv {old} {word}.txt`, ""},
	{"move a folder", ofKind(folderKind), `mv {old} {word}`, `os.rename("{old}", "{word}")`},
	{"remove a folder", ofKind(folderKind), `rm -r {old}`, `vim.fn.delete("{old}", "rf")`},
	{"chmod", anyTexts, `if [ -x {old} ]; then chmod 640 {old}; else chmod 755 {old}; fi`, `vim.fn.setfperm("{old}", "rw-------")`},
	{"link", ofKind(fileKind, folderKind), `ln -s {old} {new}`, `vim.uv.fs_symlink("{old}", "{new}")`},
	{"link over", ofKind(fileKind, linkKind), `rm {old} && ln -s {word} {old}`, ""},
	{"folder over", ofKind(fileKind, linkKind), `rm {old} && mkdir {old} && printf 'first\n{word}\n' > {old}/in.txt`, ""},
	{"new binary", nil, `printf '\000\377{word}\r\n\000' > {new}`, `vim.fn.writefile({ "\n{word}" }, "{new}", "b")`},
	{"change a binary", binaries, `printf '\000\376{word}' >> {old}`, ""},
	{"nested folders", nil, `mkdir -p {new}/a/b {new}/empty && printf 'first\n{word}\n' > {new}/a/b/in.txt`, `vim.fn.mkdir("{new}/a", "p")`},
	{"nested repository", nil, `printf 'first\n{word}\nlast\n' > ` + nestedRepository + `/{word}.txt`, ""},
	{"folder in a nested repository", nil, `(cd ` + nestedRepository + ` && mkdir {word} && printf 'first\n{word}\n' > {word}/in.txt)`, ""},
	{"ignored", nil, `echo {word} | tee -a run.log > build/{word}.txt`, `vim.fn.writefile({ "{word}" }, "run.log", "a")`},
}

// script puts a command together from actions that do not depend on each other.
type script struct {
	*walk
	made  *answer
	inLua bool
	// taken are the paths that no further action may touch, nor anything above or below them.
	taken []string
}

func (s *script) isTaken(name string) bool {
	return slices.ContainsFunc(s.taken, func(other string) bool { return isWithin(name, other) || isWithin(other, name) })
}

func (s *script) lines(count int) (lines []string) {
	for len(lines) < count {
		if line := s.line(oneOf(s.walk, actions...)); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// line is empty if the action cannot be taken now.
func (s *script) line(next action) string {
	template := next.shell
	if s.inLua {
		template = next.lua
	}
	choices := []string{""}
	if next.old != nil {
		choices = slices.DeleteFunc(slices.Clone(next.old(s.walk)), s.isTaken)
	}
	if template == "" || len(choices) == 0 {
		return ""
	}
	old := oneOf(s.walk, choices...)
	word := s.word("tool")
	more := s.word("tool")
	s.taken = append(s.taken, old)
	folders := slices.DeleteFunc(ofKind(folderKind)(s.walk), s.isTaken)
	fresh := path.Join(oneOf(s.walk, append(folders, ".")...), word)
	s.taken = append(s.taken, fresh)
	s.made.words = append(s.made.words, word, more)
	s.made.command.runsGit = s.made.command.runsGit || strings.HasPrefix(template, "git ")
	s.note("(" + next.name + ")")
	end := strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(lineEnd(old))
	return strings.NewReplacer("{old}", old, "{new}", fresh, "{word}", word, "{more}", more, "{end}", end).Replace(template)
}
