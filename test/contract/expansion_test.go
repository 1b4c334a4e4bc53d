package contract

import (
	"regexp"
	"strings"
	"testing"
)

func TestASkillIsExpandedToABlockAheadOfItsArguments(t *testing.T) {
	p := own(t)
	p.write("tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy up\n")
	p.start("--skill", "tidy")
	const block = `^<skill name="tidy" location=".*/SKILL\.md">\nReferences are relative to .*\n\nTidy up\n</skill>`
	for typed, expansion := range map[string]string{
		"/skill:tidy":            block + `$`,
		"/skill:tidy the\ncart ": block + `\n\nthe\ncart$`,
		"/skill:tidy\nthe cart":  `^/skill:tidy\nthe cart$`,
	} {
		p.run(typed, says("Done"))
		if sent := p.lastRequest().Prompt; !regexp.MustCompile(expansion).MatchString(sent) {
			t.Errorf("%q became %q", typed, sent)
		}
	}
}

func TestInputComesBeforeATemplatesExpansionAndAPromptKeepsAnAddedField(t *testing.T) {
	p := own(t)
	p.write("review.md", "Look at $1")
	p.start(append(fixture("typed-field.ts"), "--prompt-template", "review.md")...)
	p.run("/review cart", says("Done"))
	equal(t, "the model's prompt", p.lastRequest().Prompt, "Look at cart")
	if stored := p.read(p.sessionFile()); !strings.Contains(stored, `"typed":"/review cart"`) {
		t.Errorf("the session lacks the field: %s", stored)
	}
}
