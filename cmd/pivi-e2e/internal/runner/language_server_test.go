package runner

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAScenarioThatAsksInstallsTheLanguageServer(t *testing.T) {
	// With an empty cache and no installer, any try at an install fails.
	t.Setenv("PIVI_E2E_CACHE", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	source := "Feature: F\n Scenario: Plain\n  Given Pi is settled\n Scenario: Asks\n  Given lua-language-server is installed\n"
	suite := loaded(t, source)
	if err := (&Plan{Scenarios: suite.Scenarios[:1]}).InstallLanguageServer(t.Context(), io.Discard); err != nil {
		t.Errorf("with no scenario that asks: %v", err)
	}
	err := (&Plan{Scenarios: suite.Scenarios}).InstallLanguageServer(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "a.feature:4 needs lua-language-server") || !strings.Contains(err.Error(), "micromamba") {
		t.Errorf("with one that asks: %v", err)
	}

	own := filepath.Join(os.Getenv("PATH"), "lua-language-server")
	for version, want := range map[string]string{"3.9.3": "", "3.17.0-dev": own} {
		if err := os.WriteFile(own, []byte("#!/bin/sh\necho "+version+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		plan := &Plan{Scenarios: suite.Scenarios}
		err := plan.InstallLanguageServer(t.Context(), io.Discard)
		if plan.World.LanguageServer != want || (err == nil) != (want != "") {
			t.Errorf("with version %s on PATH: took %q, %v", version, plan.World.LanguageServer, err)
		}
	}
}
