package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pivi/internal/trace"
)

const (
	pageFile = "index.html"
	// maxPageText bounds an error, a clue or a violation on the page. report.json has it whole.
	maxPageText = 32 << 10
)

//go:embed page/*.html page/*.css page/*.js
var pageSources embed.FS

// The page's modules are joined into one, those that others import first, so their imports have to go.
var (
	pageModules = []string{
		"dom.js", "run.js", "links.js", "memory.js", "filter.js", "listing.js", "banner.js", "pis.js", "overview.js",
		"failure.js", "details.js", "screen.js", "scenario.js", "main.js",
	}
	importLine = regexp.MustCompile(`(?m)^import [^;]+;\n`)
)

// pageSource joins embedded files. A browser hashes them with line feeds alone, whatever a checkout has.
func pageSource(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		data, err := pageSources.ReadFile("page/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(data)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

// page returns index.html. The run is in it as JSON, where "<" is escaped, and its script makes only text nodes of that.
func (r *Result) page() ([]byte, error) {
	shown := *r
	shown.Scenarios = slices.Clone(r.Scenarios)
	shown.Violations = slices.Clone(r.Violations)
	digests := make([]string, len(shown.Scenarios))
	for i := range shown.Scenarios {
		scenario := &shown.Scenarios[i]
		digests[i] = scenario.stepsDigest()
		scenario.Error = trace.Clip(scenario.Error, maxPageText)
		scenario.Evidence.Screen = ""
		scenario.Evidence.Clues = slices.Clone(scenario.Evidence.Clues)
		for j, clue := range scenario.Evidence.Clues {
			scenario.Evidence.Clues[j].Text = trace.Clip(clue.Text, maxPageText)
		}
	}
	for i := range shown.Violations {
		shown.Violations[i].Detail = trace.Clip(shown.Violations[i].Detail, maxPageText)
	}
	data, err := json.Marshal(map[string]any{"result": shown, "traces": r.traces().Traces, "digests": digests})
	if err != nil {
		return nil, fmt.Errorf("encode the page: %w", err)
	}
	style := pageSource("base.css", "overview.css", "scenario.css")
	script := importLine.ReplaceAllString(pageSource(pageModules...), "")
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'", hashSource(script), hashSource(style))
	return []byte(strings.NewReplacer(
		`content="POLICY"`, `content="`+policy+`"`,
		`<style></style>`, `<style>`+style+`</style>`,
		`id="run"></script>`, `id="run">`+string(data)+`</script>`,
		`type="module"></script>`, `type="module">`+script+`</script>`,
	).Replace(pageSource(pageFile))), nil
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
