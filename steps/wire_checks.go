package steps

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pivi/internal/pi/model"
)

// requestPart is a kind of named thing in a request on the wire.
type requestPart struct {
	noun string
	// find returns the value as JSON. Its error says what the request has in place of it.
	find func(arrived model.HTTP, name string) (json.RawMessage, error)
}

func init() {
	header := requestPart{"header", findHeader}
	field := requestPart{"field", model.HTTP.Field}
	register(aboutWire, []definition{
		{
			`the header {words} of request {int} is {string}`, `the header "x-team" of request 1 is "blue"`,
			"On the wire: the request has the header, whose name may be in any case, with this value.",
			vetted{vetWire, header.is},
		},
		{
			`the header {words} of request {int} contains {sought}`, `the header "authorization" of request 1 contains "Bearer"`,
			"The request has the header, and it holds the text.",
			vetted{vetWire, header.contains},
		},
		{
			`the header {words} of request {int} does not contain {sought}`, `the header "authorization" of request 1 does not contain "secret"`,
			"The request has the header, and it does not hold the text.",
			vetted{vetWire, header.lacks},
		},
		{
			`request {int} has no header {words}`, `request 1 has no header "x-team"`,
			"The request was made, and has no such header.",
			vetted{vetWire, header.isAbsent},
		},
		{
			`the field {words} of request {int} is {string}`, `the field "thinking.type" of request 1 is "enabled"`,
			"On the wire: the payload has this text at the dotted path, or else this JSON. A list counts from 0, or back from -1.",
			vetted{vetWire, field.is},
		},
		{
			`the field {words} of request {int} contains {sought}`, `the field "messages.-1" of request 1 contains "Hi"`,
			"The payload has the field, and it holds the text, spelt as JSON or plainly.",
			vetted{vetWire, field.contains},
		},
		{
			`the field {words} of request {int} does not contain {sought}`, `the field "messages" of request 1 does not contain "secret"`,
			"The payload has the field, and it holds the text in neither spelling.",
			vetted{vetWire, field.lacks},
		},
		{
			`request {int} has no field {words}`, `request 1 has no field "temperature"`,
			"The request was made, and its payload has nothing at the dotted path.",
			vetted{vetWire, field.isAbsent},
		},
	})
}

func findHeader(arrived model.HTTP, name string) (json.RawMessage, error) {
	values := arrived.Header.Values(name)
	if len(values) == 0 {
		return nil, fmt.Errorf("the headers %q", slices.Sorted(maps.Keys(arrived.Header)))
	}
	return json.Marshal(strings.Join(values, ", "))
}

// arrived waits for the request with this number.
func (s *Scenario) arrived(number int) (model.HTTP, error) {
	request, err := s.request(number)
	if err != nil {
		return model.HTTP{}, err
	}
	if request.HTTP == nil {
		return model.HTTP{}, fmt.Errorf("request %d did not come over HTTP", number)
	}
	return *request.HTTP, nil
}

// check gives a value that is a string as its text, and any other as JSON.
func (p requestPart) check(s *Scenario, name string, number int, check func(subject, value string, isText bool) error) error {
	arrived, err := s.arrived(number)
	if err != nil {
		return err
	}
	value, err := p.find(arrived, name)
	if err != nil {
		return mismatch(fmt.Sprintf("request %d to have the %s %q", number, p.noun, name), err.Error())
	}
	subject := fmt.Sprintf("the %s %q of request %d", p.noun, name, number)
	if value[0] == '"' {
		return check(subject, model.Plainly(string(value)), true)
	}
	return check(subject, string(value), false)
}

func (p requestPart) is(s *Scenario, name string, number int, text string) error {
	return p.check(s, name, number, func(subject, value string, isText bool) error {
		var seen, wanted any
		if !isText && json.Unmarshal([]byte(value), &seen) == nil && json.Unmarshal([]byte(text), &wanted) == nil && reflect.DeepEqual(seen, wanted) {
			return nil
		}
		return expectEqual(subject, value, text)
	})
}

func (p requestPart) contains(s *Scenario, name string, number int, text string) error {
	return p.check(s, name, number, func(subject, value string, isText bool) error {
		if !isText && strings.Contains(model.Plainly(value), text) {
			return nil
		}
		return expectContains(subject, value, text)
	})
}

func (p requestPart) lacks(s *Scenario, name string, number int, text string) error {
	return p.check(s, name, number, func(subject, value string, isText bool) error {
		if !isText {
			value += "\n" + model.Plainly(value)
		}
		return expectLacks(subject, value, text)
	})
}

func (p requestPart) isAbsent(s *Scenario, number int, name string) error {
	arrived, err := s.arrived(number)
	if err != nil {
		return err
	}
	if value, err := p.find(arrived, name); err == nil {
		return mismatch(fmt.Sprintf("request %d to have no %s %q", number, p.noun, name), show(string(value)))
	}
	return nil
}
