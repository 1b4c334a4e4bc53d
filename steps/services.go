package steps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"pivi/harness/network"
)

// serviceFact, with a URL after it, says that an earlier step has given that service an answer.
const serviceFact = "service "

func init() {
	register(aboutNetwork, []definition{
		{
			`the service at {string} answers {string} with:`, `the service at "https://api.example.com" answers "GET /v1/items" with:`,
			"A stand-in takes the place of that service, and has this body for the route. A text that starts with a status line is a whole response, with headers.",
			vetted{
				func(r *rehearsal, texts ...string) error {
					_, err := network.ParseAnswer(texts[1], texts[2])
					return errors.Join(r.declareService(texts[0]), err)
				},
				func(s *Scenario, url, route, text string) error {
					answer, err := network.ParseAnswer(route, text)
					if err != nil {
						return err
					}
					return s.standIn(url, answer)
				},
			},
		},
		{
			`the service at {string} answers {string} with status {int}:`, `the service at "https://api.example.com" answers "POST /v1/items" with status 429:`,
			"The same, with this status. The body may be empty.",
			vetted{
				func(r *rehearsal, texts ...string) error {
					status, _ := strconv.Atoi(texts[2]) // {int} admits only what fits
					_, err := network.NewAnswer(texts[1], status, texts[3])
					return errors.Join(r.declareService(texts[0]), err)
				},
				func(s *Scenario, url, route string, status int, body string) error {
					answer, err := network.NewAnswer(route, status, body)
					if err != nil {
						return err
					}
					return s.standIn(url, answer)
				},
			},
		},
		{
			`the service at {string} was sent {sought}`, `the service at "https://api.example.com" was sent "Authorization: Bearer key"`,
			"A request to that stand-in holds the text in its line, its headers or its body.",
			vetted{vetService, func(s *Scenario, url, text string) error {
				return s.withService(url, func(service *network.Service) error {
					return s.eventually(func(context.Context) error {
						requests := service.Requests()
						if slices.ContainsFunc(requests, func(request string) bool { return findInRequest(request, text) != "" }) {
							return nil
						}
						return mismatch(fmt.Sprintf("a request to %s with %s", url, show(text)), showServiceRequests(requests))
					})
				})
			}},
		},
		{
			`the service at {string} was not sent {sought}`, `the service at "https://api.example.com" was not sent "secret"`,
			"Once nothing is in flight, that stand-in has been called, and no request holds the text.",
			vetted{vetService, func(s *Scenario, url, text string) error {
				return s.withService(url, func(service *network.Service) error {
					return s.atRest(func() error { return expectNoRequestWith(url, service.Requests(), text) })
				})
			}},
		},
		{
			`the service at {string} was called {int} time(s)`, `the service at "https://api.example.com" was called 2 times`,
			"That stand-in has had exactly that many requests once nothing is in flight.",
			vetted{vetService, func(s *Scenario, url string, count int) error {
				return s.withService(url, func(service *network.Service) error {
					check := func() error {
						if requests := service.Requests(); len(requests) != count {
							return mismatch(fmt.Sprintf("%d requests to %s", count, url), showServiceRequests(requests))
						}
						return nil
					}
					if err := s.eventually(func(context.Context) error { return check() }); err != nil {
						return err
					}
					return s.atRest(check)
				})
			}},
		},
	})
}

func (r *rehearsal) declareService(url string) error {
	origin, err := network.ParseOrigin(url)
	if err != nil {
		return err
	}
	for _, fact := range slices.Sorted(maps.Keys(r.facts)) {
		if earlier, isService := strings.CutPrefix(fact, serviceFact); isService {
			other, _ := network.ParseOrigin(earlier) // An origin wrote it.
			if err := origin.Clash(other); err != nil {
				return err
			}
		}
	}
	r.facts[serviceFact+origin.String()] = true
	return nil
}

func vetService(r *rehearsal, texts ...string) error {
	origin, err := network.ParseOrigin(texts[0])
	if err == nil && !r.facts[serviceFact+origin.String()] {
		return noSuchService(origin)
	}
	return err
}

func noSuchService(origin network.Origin) error {
	return fmt.Errorf("no earlier step gives the service at %q an answer", origin)
}

func (s *Scenario) standIn(url string, answer network.Answer) error {
	origin, err := network.ParseOrigin(url)
	if err != nil {
		return err
	}
	if origin.IsSecure() && !s.world.Network().HasAuthority() && len(s.world.Pis().Alive()) > 0 {
		return errors.New("a Pi that is running would not trust this service's certificate: put the first https service before Pi starts")
	}
	return s.world.Network().StandIn(origin, answer)
}

func (s *Scenario) withService(url string, use func(*network.Service) error) error {
	origin, err := network.ParseOrigin(url)
	if err != nil {
		return err
	}
	service := s.world.Network().Service(origin)
	if service == nil {
		return noSuchService(origin)
	}
	return use(service)
}

// findInRequest returns the text as the request has it, or nothing. The text may start with a header's name in any case.
func findInRequest(request, text string) string {
	if strings.Contains(request, text) {
		return text
	}
	head, _, _ := strings.Cut(request, "\n\n")
	name, _, _ := strings.Cut(text, ":")
	if header := http.CanonicalHeaderKey(name) + text[len(name):]; strings.Contains(head, "\n"+header) {
		return header
	}
	return ""
}

func expectNoRequestWith(url string, requests []string, text string) error {
	if len(requests) == 0 {
		return mismatch(fmt.Sprintf("requests to %s without %s", url, show(text)), "no request")
	}
	for i, request := range requests {
		if found := findInRequest(request, text); found != "" {
			return expectLacks(fmt.Sprintf("request %d to %s", i+1, url), request, found)
		}
	}
	return nil
}

func showServiceRequests(requests []string) string {
	if len(requests) == 0 {
		return "no request"
	}
	return fmt.Sprintf("%d in all: %s", len(requests), show(strings.Join(requests, "\n---\n")))
}
