package model

import (
	"errors"
	"fmt"
	"slices"
)

// Result is what a call gets in place of running its tool.
type Result struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// GiveResult keeps the call that was added last from running.
func (s *Script) GiveResult(result Result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.queue, s.last) || len(s.last.Calls) == 0 {
		return errors.New("there is no call for this result: put the step right after one in which the model calls a tool")
	}
	call := &s.last.Calls[len(s.last.Calls)-1]
	if call.Result != nil {
		return fmt.Errorf("the call of %q has its result already", call.Tool)
	}
	call.Result = &result
	return nil
}

// AddStandIn gives the Pis that start from now on a tool of that name, unless an extension does.
func (s *Script) AddStandIn(tool string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unseen = append(s.unseen, fmt.Sprintf("the stand-in for the tool %q", tool))
	s.catalog.StandIns = append(s.catalog.StandIns, tool)
}

// refuseWire holds back a reply whose results HTTP would lose, since its calls would then run.
func (r Reply) refuseWire(request Request) error {
	if request.HTTP != nil && slices.ContainsFunc(r.Calls, func(call Call) bool { return call.Result != nil }) {
		return errors.New("its reply has a call that is not to run, and on the wire every call runs")
	}
	return nil
}
