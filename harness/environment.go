package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"pivi/internal/pi/model"
)

const agentDirVariable = "PI_CODING_AGENT_DIR"

// environment is built from nothing, so that no key or setting of the user's gets in.
func (w *World) environment() map[string]string {
	path := w.sandbox.path
	env := map[string]string{
		"PATH":            path("bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME":            path("home"),
		"TMPDIR":          path("tmp"),
		"XDG_CONFIG_HOME": path("home", ".config"),
		"XDG_CACHE_HOME":  path("home", ".cache"),
		"XDG_DATA_HOME":   path("home", ".local", "share"),
		"XDG_STATE_HOME":  path("home", ".local", "state"),
		"XDG_CONFIG_DIRS": path("home", ".system"),
		"XDG_DATA_DIRS":   path("home", ".system"),
		"XDG_RUNTIME_DIR": path("run"),
		"LANG":            "C.UTF-8",
		"SHELL":           "/bin/sh",
		"TERM":            "xterm-256color",
		"TZ":              "UTC",

		"PIVI_E2E_SESSIONS":  w.SessionDir(),
		"NODE_OPTIONS":       w.sandbox.preloadOption(),
		"PI_OFFLINE":         "1",
		"NODE_COMPILE_CACHE": filepath.Join(w.config.Tools.Cache, "node-compile"),
		model.SocketVariable: path("model.sock"),
		markVariable:         w.Root(),
	}
	if w.config.UserConfig {
		env["HOME"], env[agentDirVariable] = userHome(), userAgentDir()
		env["PI_CODING_AGENT_SESSION_DIR"] = w.SessionDir()
	}
	return env
}

// Setenv sets a variable, or with an empty value removes it, for what starts from now on.
func (w *World) Setenv(name, value string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if value == "" {
		delete(w.env, name)
	} else {
		w.env[name] = value
	}
}

// Environ returns the environment of the world's programs.
func (w *World) Environ() []string { return w.environWith(nil) }

func (w *World) environWith(overrides map[string]string) []string {
	w.mu.Lock()
	env := maps.Clone(w.env)
	w.mu.Unlock()
	maps.Copy(env, overrides)
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}
