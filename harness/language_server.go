package harness

import (
	"errors"
	"fmt"
)

// AddLanguageServer puts lua-language-server on the sandbox's PATH. By itself it would write beside its binary.
func (w *World) AddLanguageServer() error {
	if w.config.LanguageServer == "" {
		return errors.New("this world was given no language server")
	}
	return w.sandbox.addCommand("lua-language-server", fmt.Sprintf(`exec %s --logpath=%s --metapath=%s "$@"`,
		shellQuoted(w.config.LanguageServer), shellQuoted(w.sandbox.path("tmp", "lua-log")), shellQuoted(w.sandbox.path("tmp", "lua-meta"))))
}
