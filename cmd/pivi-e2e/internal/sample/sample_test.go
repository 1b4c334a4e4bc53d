package sample

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestArgumentsAreTheLeastThatIsAskedFor(t *testing.T) {
	for property, want := range map[string]string{
		`{"type": "string"}`:                  `{"a":"example"}`,
		`{"type": "string", "format": "uri"}`: `{"a":"https://example.invalid/"}`,
		`{"type": ["null", "integer"]}`:       `{"a":1}`,
		`{"type": "number", "maximum": 0}`:    `{"a":0}`,
		`{"enum": ["<list>", "add"]}`:         `{"a":"<list>"}`,
		`{"type": "array", "minItems": 2, "uniqueItems": true, "items": {"type": "string"}}`: `{"a":["example","1example"]}`,
		`{"anyOf": [{"$ref": "#"}, {"type": "null"}]}`:                                       `{"a":null}`,
		`{"type": "array", "items": {"$ref": "#"}}`:                                          `{"a":[]}`,
		`{"$ref": "#"}`: "has no end",
		`{"$ref": "https://example.invalid/schema"}`:       "leads to nothing",
		`{"type": "string", "pattern": "(?=a)"}`:           `"a": the pattern "(?=a)" cannot be read`,
		`{"type": "integer", "minimum": 2, "maximum": 1}`:  "no number",
		`{"type": "array", "minItems": 1e30, "items": {}}`: "larger than 8 KiB",
	} {
		got, err := Arguments([]byte(`{"type": "object", "required": ["a"], "properties": {"optional": {}, "a": ` + property + `}}`))
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %s, %v; want %s", property, got, err, want)
		}
	}
}

// possible draws a schema that some value fits.
func possible(t *rapid.T, depth int) schema {
	small := func() int { return rapid.IntRange(0, 12).Draw(t, "small") }
	low := rapid.IntRange(-20, 20).Draw(t, "low")
	size := small()
	leaves := []schema{
		{"type": "string", "minLength": size, "maxLength": size + small()},
		{"type": "string", "format": rapid.SampledFrom([]string{"uri", "email", "date", "time", "date-time", "uuid", "ipv4", "ipv6", "hostname", "duration"}).Draw(t, "format")},
		{"type": "string", "pattern": rapid.SampledFrom([]string{`^[A-Z]+-\d{2,4}$`, `^(v|r)\d+(\.\d+)?$`, `^[^a-z]\w*/.+`, `\.ts$`}).Draw(t, "pattern")},
		{"type": "string", "pattern": `^[0-9a-f]+$`, "minLength": size},
		{"type": "integer", "minimum": low, "exclusiveMaximum": low + 1 + small()},
		{"type": "integer", "exclusiveMinimum": low, "multipleOf": size + 1},
		{"type": "number", "exclusiveMinimum": low, "exclusiveMaximum": float64(low) + 0.5},
		{"type": "number", "maximum": low},
		{"type": []string{"null", "boolean"}},
		{"const": rapid.String().Draw(t, "const")},
		{"enum": []any{low, "b"}},
		{"$ref": "#/$defs/a~1b"},
		{},
	}
	if depth == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	inner := possible(t, depth-1)
	return rapid.SampledFrom([]schema{
		inner,
		{"type": "array", "items": inner, "minItems": size % 3, "maxItems": size%3 + small()},
		{"type": "array", "prefixItems": []schema{inner, possible(t, 0)}, "minItems": 2, "items": false},
		{"type": "array", "items": schema{"type": "integer"}, "uniqueItems": true, "minItems": size},
		{"anyOf": []schema{{"type": "integer", "minimum": 2, "maximum": 1}, inner}},
		{"allOf": []schema{objectOf("left", inner), objectOf("right", possible(t, 0))}},
		objectOf(rapid.String().Draw(t, "name"), inner),
	}).Draw(t, "branch")
}

func objectOf(name string, property schema) schema {
	return schema{"type": "object", "properties": schema{name: property}, "required": []string{name}}
}

func TestAValidatorAcceptsTheArguments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := objectOf("value", possible(t, 3))
		root["$defs"] = schema{"a/b": objectOf("id", schema{"type": "integer"})}
		parameters, _ := json.Marshal(root)
		arguments, err := Arguments(parameters)
		if err != nil {
			t.Fatalf("%s: %v", parameters, err)
		}
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(parameters)))
		value, _ := jsonschema.UnmarshalJSON(strings.NewReader(arguments))
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		if err := compiler.AddResource("tool.json", document); err != nil {
			t.Fatal(err)
		}
		if err := compiler.MustCompile("tool.json").Validate(value); err != nil {
			t.Fatalf("%s does not fit %s: %v", arguments, parameters, err)
		}
	})
}

func nonsense(t *rapid.T, depth int) any {
	if depth == 0 {
		return rapid.SampledFrom([]any{nil, true, 0, -1, 1e300, "#", "array", "integer", "(a*)*", []any{}, []any{"a", 1}}).Draw(t, "leaf")
	}
	keys := strings.Fields("$ref allOf anyOf enum type required properties a items prefixItems minItems minLength maxLength pattern multipleOf minimum")
	object := map[string]any{}
	for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 0, 6).Draw(t, "keys") {
		if object[key] = nonsense(t, rapid.IntRange(0, depth-1).Draw(t, "depth")); strings.HasSuffix(key, "Of") && key != "multipleOf" {
			object[key] = []any{object[key]}
		}
	}
	return object
}

func TestAnyJSONGivesOneLineWithAnObjectOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parameters, _ := json.Marshal(objectOf("a", schemaOf(nonsense(t, 3))))
		arguments, err := Arguments(parameters)
		if err == nil && (!json.Valid([]byte(arguments)) || arguments[0] != '{' || strings.Contains(arguments, "\n") || len(arguments) > maxBytes) {
			t.Fatalf("%s gave %s", parameters, arguments)
		}
	})
}
