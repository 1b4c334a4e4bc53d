package steps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pivi/harness"
)

func init() {
	register(aboutRequests, []definition{
		{
			`request {int} offers exactly the tools {string}`, `request 1 offers exactly the tools "grep read"`,
			"The request lists these tools, in any order, and no other.",
			offersExactly,
		},
		{
			`what follows {string} in request {int} has at most {int} characters`,
			`what follows "Why?" in request 1 has at most 2000 characters`,
			"The request holds the text, and no more than that many characters come after its first occurrence.",
			restIsAtMost,
		},
	})
}

// request waits for the request with this number, counted from 1.
func (s *Scenario) request(number int) (harness.Request, error) {
	if number < 1 {
		return harness.Request{}, fmt.Errorf("there is no request %d: requests count from 1", number)
	}
	requests, err := s.awaitRequests(number)
	if err != nil {
		return harness.Request{}, err
	}
	return requests[number-1], nil
}

func offersExactly(s *Scenario, number int, tools string) error {
	request, err := s.request(number)
	if err != nil {
		return err
	}
	wanted := slices.Sorted(strings.FieldsSeq(tools))
	seen := slices.Sorted(slices.Values(request.Tools))
	if !slices.Equal(wanted, seen) {
		return mismatch(fmt.Sprintf("the tools %q", wanted), fmt.Sprintf("%q", seen))
	}
	return nil
}

func restIsAtMost(s *Scenario, text string, number, most int) error {
	request, err := s.request(number)
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(request.Text(), text)
	if count := utf8.RuneCountInString(rest); count > most {
		return mismatch(fmt.Sprintf("at most %d characters", most), strconv.Itoa(count))
	}
	return expectContains("the request", request.Text(), text)
}
