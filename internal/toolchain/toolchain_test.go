package toolchain

import (
	"os"
	"testing"
)

func TestResolve(t *testing.T) {
	tools, err := Resolve(t.Context(), Options{Progress: os.Stderr})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", tools)
}
