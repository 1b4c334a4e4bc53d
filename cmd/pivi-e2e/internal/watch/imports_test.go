package watch

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestEachRelativeImportIsFoundAndNoOther(t *testing.T) {
	forms := []string{
		"import a from %s", "import %s", "export * from\r\n  %s", "import {\n a,\n} from%s", "await import( %s )", "require(%s)",
		"new URL(%s, import.meta.url)",
	}
	rapid.Check(t, func(t *rapid.T) {
		var source []byte
		var want []string
		for range rapid.IntRange(0, 5).Draw(t, "imports") {
			name := rapid.StringMatching(`(\./|\.\./|@|node:|)[a-zé][a-z ./-]{0,8}`).Draw(t, "name")
			quote := rapid.SampledFrom([]string{`"`, `'`, "`"}).Draw(t, "quote")
			source = fmt.Appendf(source, rapid.SampledFrom(forms).Draw(t, "form")+`; log("./text");`, quote+name+quote)
			if name[0] == '.' {
				want = append(want, name)
			}
		}
		if got := specifiers(source); !slices.Equal(got, want) {
			t.Fatalf("got %q in %s", got, source)
		}
	})
}
