package sessionfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pivi/internal/pi/settings"
)

// Find returns the file of that name, or else the one in Pi's folder of sessions whose id is, or begins with, the name.
func Find(name string) (string, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return name, nil
	} else if err == nil {
		return "", fmt.Errorf("%s is a folder; name a session's .jsonl file", name)
	} else if name == "" || strings.Contains(name, "/") || strings.HasSuffix(name, ".jsonl") {
		return "", fmt.Errorf("there is no session file %q", name)
	}
	root := folder()
	// The patterns are well formed.
	own, _ := fs.Glob(os.DirFS(root), "*.jsonl")
	byProject, _ := fs.Glob(os.DirFS(root), "*/*.jsonl")
	var found []string
	for _, file := range append(own, byProject...) {
		_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".jsonl"), "_")
		if id == name {
			return filepath.Join(root, file), nil
		} else if strings.HasPrefix(id, name) {
			found = append(found, filepath.Join(root, file))
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("%q is no file, and begins the id of no session in Pi's folder; /session in Pi shows both", name)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("%q begins the ids of %d sessions; give more of the id", name, len(found))
}

// folder is where Pi keeps sessions, unless a flag or a project says otherwise.
func folder() string {
	home, _ := os.UserHomeDir() // With no home, nothing is found there.
	expand := func(path string) string {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			return filepath.Join(home, rest)
		}
		return path
	}
	agent := expand(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
	content, _ := os.ReadFile(filepath.Join(agent, "settings.json"))
	parsed, _ := settings.Parse(string(content)) // Pi too goes on without settings that it cannot read.
	chosen, _ := parsed.Get("sessionDir").(string)
	return expand(cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), chosen, filepath.Join(agent, "sessions")))
}
