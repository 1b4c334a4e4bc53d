package dist

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheExampleOfTheTypeScriptPage(t *testing.T) {
	p := installed(t)
	page, err := os.ReadFile("../../docs/typescript.md")
	must(t, err)
	example := regexp.MustCompile("(?s)```ts\n(.*?)```").FindSubmatch(page)
	if example == nil {
		t.Fatal("the page has no example")
	}
	p.dir, err = os.MkdirTemp(p.dir, "manual")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(p.dir, "todo.test.ts"), example[1], 0o600))
	succeeds(t, p.command(t, "node", "--test", "--test-reporter=tap"), `# pass 1\n`)
}
