package spec

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pivi/test/luatest"
)

func TestAFailureSaysWhereAndWhy(t *testing.T) {
	const file = "testdata/failing.lua"
	const place = `^test/spec/testdata/failing\.lua:`
	wanted := map[string]string{
		"assertions/equal":    place + `7: the list\nexpected: \{ 1, 3 \}\n  actual: \{ 1, 2 \}$`,
		"assertions/truthy":   place + `11: \nexpected: neither false nor nil\n  actual: nil$`,
		"assertions/contains": place + `15: \nexpected: a text with "a\.c"\n  actual: "abc"$`,
		"a helper":            place + `20: (?s:.*)\ncalled from test/spec/testdata/failing\.lua:24$`,
		"a property":          place + `31: (?s:.*)actual: 1\n(?s:.*)in run \d+ of -spec\.seed \d+, with \{ "odd", [13579] \}`,
		"no assertion":        `^the test asserts nothing$`,
		"after keys":          place + `42: \nexpected: "n"\n  actual: "i"$`,
		"a callback":          `^the editor showed an error: (?s:.*)out of cheese`,
		"a job":               `^pivi caught an error: .*out of cheese`,
	}
	names := load(t, luatest.Start(t), file)
	if len(names) != len(wanted) {
		t.Fatalf("the tests are %q", names)
	}
	for index, name := range names {
		if problem := run(t, file, index); wanted[name] == "" || !regexp.MustCompile(wanted[name]).MatchString(problem) {
			t.Errorf("%s failed with:\n%s\nwant a match of %s", name, problem, wanted[name])
		}
	}
}

func TestASeedDecidesTheInputs(t *testing.T) {
	defer func(given int) { *seed = given }(*seed)
	inputs := func(chosen int) string {
		*seed = chosen
		_, input, _ := strings.Cut(run(t, "testdata/seeded.lua", 0), ", with ")
		return input
	}
	if first, again, other := inputs(1), inputs(1), inputs(2); first != again || first == other {
		t.Errorf("seed 1 gave %s and then %s, and seed 2 gave %s", first, again, other)
	}
}

type failureRecorder struct{ message string }

func (*failureRecorder) Helper() {}

func (r *failureRecorder) Fatalf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
}

func TestAFileWithNothingToRunFails(t *testing.T) {
	for file, want := range map[string]string{
		"testdata/empty.lua":      "test/spec/testdata/empty.lua has no test",
		"testdata/unloadable.lua": "module 'pivi.absent' not found",
	} {
		var recorder failureRecorder
		if load(&recorder, luatest.Start(t), file); !strings.Contains(recorder.message, want) {
			t.Errorf("%s failed with %q, want %q", file, recorder.message, want)
		}
	}
}
