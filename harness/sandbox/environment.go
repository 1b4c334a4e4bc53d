package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const agentDirVariable = "PI_CODING_AGENT_DIR"

// environment is built from nothing, so that no key or setting of the user's gets in.
func (s *Sandbox) environment() map[string]string {
	path := s.Join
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

		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_ATTR_NOSYSTEM":   "1",

		"PIVI_E2E_SESSIONS":  s.SessionDir(),
		"PI_OFFLINE":         "1",
		"NODE_COMPILE_CACHE": filepath.Join(s.config.Tools.Cache, "node-compile"),
		markVariable:         s.Root(),
	}
	if s.config.UserConfig {
		env["HOME"] = userHome()
		env[agentDirVariable] = userAgentDir()
		env["PI_CODING_AGENT_SESSION_DIR"] = s.SessionDir()
	}
	return env
}

// Setenv sets a variable, or with an empty value removes it, for what starts from now on.
func (s *Sandbox) Setenv(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value == "" {
		delete(s.env, name)
	} else {
		s.env[name] = value
	}
}

// Environ returns the environment of the sandbox's programs.
func (s *Sandbox) Environ() []string { return s.EnvironWith(nil) }

// EnvironWith returns Environ with some variables added or replaced.
func (s *Sandbox) EnvironWith(overrides map[string]string) []string {
	s.mu.Lock()
	env := maps.Clone(s.env)
	s.mu.Unlock()
	maps.Copy(env, overrides)
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}
