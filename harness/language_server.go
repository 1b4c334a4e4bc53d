package harness

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// AddLanguageServer puts lua-language-server on the sandbox's PATH. By itself it would write beside its binary.
func (w *World) AddLanguageServer() error {
	if w.config.LanguageServer == "" {
		return errors.New("this world was given no language server")
	}
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' --logpath='%s' --metapath='%s' \"$@\"\n",
		strings.ReplaceAll(w.config.LanguageServer, "'", `'\''`), w.sandbox.path("tmp", "lua-log"), w.sandbox.path("tmp", "lua-meta"))
	return os.WriteFile(w.sandbox.path("bin", "lua-language-server"), []byte(script), 0o700)
}
