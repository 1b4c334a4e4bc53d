// Package sample makes arguments for a tool from its JSON schema.
//
// They are the least that the schema asks for, and as harmless as can be: a text is "example", and an address is in a
// domain that cannot exist. Keywords that only exclude, such as "not", are passed over, so the tool has the last word.
package sample

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxValues also ends a schema that refers to itself.
	maxValues = 2000
	maxBytes  = 8 << 10
)

var errTooLarge = fmt.Errorf("its least value is larger than %d KiB, or has no end", maxBytes>>10)

// schema is a JSON schema, as encoding/json reads one.
type schema map[string]any

func schemaOf(value any) schema {
	object, _ := value.(map[string]any)
	return object
}

func (s schema) list(key string) []any {
	list, _ := s[key].([]any)
	return list
}

func (s schema) number(key string, otherwise float64) float64 {
	if number, ok := s[key].(float64); ok {
		return number
	}
	return otherwise
}

// count reads a limit of size, up to one that is too large anyway.
func (s schema) count(key string, otherwise int) int {
	return int(max(0, min(s.number(key, float64(otherwise)), maxBytes+1)))
}

// with returns what holds once a keyword is replaced by the schema that it stands for.
func (s schema) with(key string, others ...any) schema {
	merged := schema{}
	maps.Copy(merged, s)
	delete(merged, key)
	for _, other := range others {
		properties := schema{}
		maps.Copy(properties, schemaOf(merged["properties"]))
		maps.Copy(properties, schemaOf(schemaOf(other)["properties"]))
		required := slices.Concat(merged.list("required"), schemaOf(other).list("required"))
		maps.Copy(merged, schemaOf(other))
		if len(properties)+len(required) > 0 {
			merged["properties"] = map[string]any(properties)
			merged["required"] = required
		}
	}
	return merged
}

type maker struct {
	root   any
	values int
	// full also makes the optional properties of the outermost object, and choice moves each choice on by so many.
	full   bool
	choice int
}

// Arguments returns one line of JSON, an object, or says why none could be made. The same schema gives the same line.
func Arguments(parameters json.RawMessage) (string, error) { return new(maker).arguments(parameters) }

func (m *maker) arguments(parameters json.RawMessage) (string, error) {
	if err := json.Unmarshal(parameters, &m.root); err != nil {
		return "", fmt.Errorf("its schema is no JSON: %w", err)
	}
	value, err := m.value(schema{"type": "object"}.with("", m.root), 0)
	if err != nil {
		return "", err
	}
	if schemaOf(value) == nil {
		return "", errors.New("its schema is not that of an object")
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	if text.Len() > maxBytes {
		return "", errTooLarge
	}
	return strings.TrimSpace(text.String()), nil
}

// value makes one that fits. Where the schema allows, each variant is another, for the items of a set.
func (m *maker) value(s schema, variant int) (any, error) {
	if m.values++; m.values > maxValues {
		return nil, errTooLarge
	}
	if reference, ok := s["$ref"].(string); ok {
		target := m.resolve(reference)
		if target == nil {
			return nil, fmt.Errorf("the reference %.100q leads to nothing in the schema", reference)
		}
		return m.value(s.with("$ref", target), variant)
	}
	if parts := s.list("allOf"); len(parts) > 0 {
		return m.value(s.with("allOf", parts...), variant)
	}
	if value, fixed := s["const"]; fixed {
		return value, nil
	}
	if values := s.list("enum"); len(values) > 0 {
		return values[(variant+m.choice)%len(values)], nil
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		if choices := s.list(key); len(choices) > 0 {
			return m.oneOf(s, key, choices, variant)
		}
	}
	return m.ofType(s, variant)
}

func (m *maker) resolve(reference string) (target any) {
	pointer, local := strings.CutPrefix(reference, "#")
	if !local {
		// TypeBox names a definition by its bare key.
		pointer = "/$defs/" + reference
	}
	target = m.root
	for _, key := range strings.Split(pointer, "/")[1:] {
		target = schemaOf(target)[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
	}
	return target
}

// oneOf takes the first choice that gives a value. One that is a reference comes last, as it may lead back here.
func (m *maker) oneOf(s schema, key string, choices []any, variant int) (value any, err error) {
	var plain, references []any
	for _, choice := range choices {
		if schemaOf(choice)["$ref"] == nil {
			plain = append(plain, choice)
		} else {
			references = append(references, choice)
		}
	}
	if len(plain) > 0 {
		turn := (variant + m.choice) % len(plain)
		plain = slices.Concat(plain[turn:], plain[:turn])
	}
	for _, choice := range slices.Concat(plain, references) {
		if value, err = m.value(s.with(key, choice), variant); err == nil || errors.Is(err, errTooLarge) {
			break
		}
	}
	return value, err
}

func (m *maker) ofType(s schema, variant int) (any, error) {
	kind, _ := s["type"].(string)
	for _, each := range s.list("type") {
		if kind == "" || kind == "null" {
			kind, _ = each.(string)
		}
	}
	switch {
	case kind == "object" || kind == "" && s["properties"] != nil:
		return m.object(s, variant)
	case kind == "array":
		return m.array(s)
	case kind == "number" || kind == "integer":
		return number(s, kind == "integer", variant)
	case kind == "boolean":
		return variant%2 == 1, nil
	case kind == "null":
		return nil, nil
	}
	return text(s, variant)
}

func (m *maker) object(s schema, variant int) (_ any, err error) {
	full := m.full
	m.full = false
	object := map[string]any{}
	for _, each := range s.list("required") {
		name, _ := each.(string)
		if object[name], err = m.property(s, name, variant); errors.Is(err, errTooLarge) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%.100q: %w", name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schemaOf(s["properties"]))) {
		if _, required := object[name]; full && !required {
			if value, err := m.property(s, name, variant); err == nil {
				object[name] = value
			}
		}
	}
	return object, nil
}

// noPid is past the last pid of Linux and macOS. Given 1, a tool that signals a process group would signal every process.
const noPid = 1<<22 + 1

var namesPid = regexp.MustCompile(`^(?i:pg?ids?|process_?ids?)$|_pids?$|[a-z]Pids?$`)

func (m *maker) property(owner schema, name string, variant int) (any, error) {
	s := schemaOf(schemaOf(owner["properties"])[name])
	if namesPid.MatchString(name) {
		past := map[string]any{"minimum": float64(noPid)}
		s = s.with("", past)
		if s["items"] != nil {
			s["items"] = map[string]any(schemaOf(s["items"]).with("", past))
		}
	}
	return m.value(s, variant)
}

// array has one item even where it need have none, since a tool can do little with an empty list.
func (m *maker) array(s schema) (_ any, err error) {
	tuple := slices.Concat(s.list("prefixItems"), s.list("items"))
	least := s.count("minItems", 0)
	wanted := max(len(tuple), 1)
	if schemaOf(s["items"])["$ref"] != nil {
		wanted = 0
	}
	items := make([]any, max(least, min(wanted, s.count("maxItems", wanted))))
	for i := range items {
		item := s["items"]
		if i < len(tuple) {
			item = tuple[i]
		}
		if items[i], err = m.value(schemaOf(item), i); err != nil {
			return nil, err
		}
	}
	return items, nil
}
