package model

import (
	"embed"
	"path/filepath"
	"slices"
	"strings"

	"pivi/internal/toolchain"
)

// SocketVariable names the environment variable that tells the extension where Serve listens.
const SocketVariable = "PIVI_MODEL_SOCKET"

const provider = "scripted"

//go:embed *.ts
var extension embed.FS

// Install writes the extension under cache and returns its path. The path depends on the content
// alone, so Pi's compiled copy serves every later run.
func Install(cache string) (string, error) {
	sources := map[string][]byte{}
	files, _ := extension.ReadDir(".") // They are embedded.
	for _, file := range files {
		sources[file.Name()], _ = extension.ReadFile(file.Name())
	}
	dir, err := toolchain.StoreAll(cache, "model", sources)
	return filepath.Join(dir, "scripted.ts"), err
}

var (
	subcommands = []string{"install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"}
	modelFlags  = []string{"--provider", "--model", "--models", "--api-key"}
	// The other flags that take the next argument whatever it looks like.
	valueFlags = []string{
		"--agent-dir", "--append-system-prompt", "--exclude-tools", "-xt", "--export", "--extension", "-e",
		"--fork", "--mode", "--name", "-n", "--prompt-template", "--session", "--session-dir", "--session-id",
		"--skill", "--system-prompt", "--theme", "--thinking", "--tools", "-t",
	}
)

// Arguments rewrites Pi's arguments: offline, with these extensions first, and with any choice of
// another provider's model dropped. It also reports whether they ask for RPC mode.
// A subcommand stays as it is, because a flag before it would turn it into a prompt.
func Arguments(args, extensions []string) (rewritten []string, rpc bool) {
	return rewrite(args, extensions, builtIn)
}

func rewrite(args, extensions []string, models []Model) (rewritten []string, rpc bool) {
	if isSubcommand(args) {
		return args, false
	}
	rewritten = []string{"--offline"}
	for _, path := range extensions {
		rewritten = append(rewritten, "--extension", path)
	}
	values := map[string]string{}
	var kept []string
	for len(args) > 0 && args[0] != "--" {
		flag := args[0]
		width := 1
		if len(args) > 1 && (slices.Contains(modelFlags, flag) || slices.Contains(valueFlags, flag)) {
			values[flag] = args[1]
			width = 2
		}
		if !slices.Contains(modelFlags, flag) {
			kept = append(kept, args[:width]...)
		}
		args = args[width:]
	}
	if name, ours := scriptedModel(models, values["--provider"], values["--model"]); ours {
		rewritten = append(rewritten, "--model", name)
	}
	return slices.Concat(rewritten, kept, args), values["--mode"] == "rpc"
}

// Arguments is the function of that name, for a Pi that plays this script, and so has its models.
func (s *Script) Arguments(args, extensions []string) (rewritten []string, rpc bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unseen = nil
	return rewrite(args, extensions, s.catalog.Models)
}

func isSubcommand(args []string) bool {
	for len(args) > 2 && args[0] == "--agent-dir" {
		args = args[2:]
	}
	return len(args) > 0 && slices.Contains(subcommands, args[0])
}

// scriptedModel returns the model with its provider, and with any ":level" after it, if the choice is one of ours.
func scriptedModel(models []Model, chosenProvider, pattern string) (string, bool) {
	// An id may itself have a colon or a slash, so the whole pattern goes first, and a name with its provider.
	for _, end := range []int{len(pattern), max(0, strings.LastIndexByte(pattern, ':'))} {
		for _, qualified := range []bool{true, false} {
			for _, m := range models {
				spelling := m.ID
				if qualified {
					spelling = m.Provider + "/" + m.ID
				}
				if strings.EqualFold(pattern[:end], spelling) && (chosenProvider == "" || strings.EqualFold(chosenProvider, m.Provider)) {
					return m.Provider + "/" + m.ID + strings.ToLower(pattern[end:]), true
				}
			}
		}
	}
	name, qualified := strings.CutPrefix(strings.ToLower(pattern), provider+"/")
	return provider + "/" + name, name != "" && (qualified || strings.EqualFold(chosenProvider, provider))
}
