package settings_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/pi/settings"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func parse(t rapid.TB, content string) settings.Settings {
	parsed, err := settings.Parse(content)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestDiff(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`{"a": 1, "b": [2]}`, "\uFEFF{\r\n\"b\": [2], \"a\": 1.0}\r\n", ""},
		{``, `{"a": "<b>"}`, `+ "a": "<b>"`},
		{`{"a": false}`, `{}`, `- "a": false`},
		{`{"a": {"b": 1, "c": 2}}`, `{"a": {"b": 1, "c": 3}}`, "- \"a.c\": 2\n+ \"a.c\": 3"},
		{`{}`, `{"a": {"b": true}}`, `+ "a.b": true`},
		{`{}`, `{"a": {}}`, `+ "a": {}`},
		{`{"a": 1}`, `{"a": {"b": 1}}`, "- \"a\": 1\n+ \"a\": {\"b\":1}"},
	} {
		var lines []string
		for _, change := range settings.Diff(parse(t, test.before), parse(t, test.after)) {
			lines = append(lines, change.String())
		}
		if got := strings.Join(lines, "\n"); got != test.want {
			t.Errorf("from %s to %s: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestWhatIsNoObjectIsRefused(t *testing.T) {
	for _, content := range []string{`[]`, `{"a": 1}}`, `"a"`, `{`} {
		if _, err := settings.Parse(content); err == nil {
			t.Errorf("%s was taken", content)
		}
	}
}

func TestADeepNameAndOneWithDotsAreFound(t *testing.T) {
	const depth = 200
	deep := parse(t, strings.Repeat(`{"a": `, depth)+`{"gpt-4.1": {"on": true}}`+strings.Repeat("}", depth))
	if got := deep.Get(strings.Repeat("a.", depth) + "gpt-4.1.on"); got != true {
		t.Errorf("got %v", got)
	}
}

func object(t *rapid.T, depth int) map[string]any {
	made := map[string]any{}
	for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", `"é`}), min(1, 3-depth), 3).Draw(t, "names") {
		if depth > 0 && rapid.Bool().Draw(t, "nests") {
			made[name] = object(t, depth-1)
		} else {
			made[name] = rapid.SampledFrom([]any{1, "1", false, []int{1}}).Draw(t, "value")
		}
	}
	return made
}

func TestEveryDifferenceIsListedUnderANameThatFindsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files [2]settings.Settings
		for i := range files {
			content, _ := json.Marshal(object(t, 3))
			files[i] = parse(t, string(content))
		}
		changes := settings.Diff(files[0], files[1])
		if (len(changes) == 0) != reflect.DeepEqual(files[0], files[1]) {
			t.Fatalf("%v and %v differ by %v", files[0], files[1], changes)
		}
		for _, change := range changes {
			if !reflect.DeepEqual(files[0].Get(change.Name), change.Before) || !reflect.DeepEqual(files[1].Get(change.Name), change.After) {
				t.Fatalf("%v is not the change from %v to %v", change, files[0], files[1])
			}
		}
	})
}
