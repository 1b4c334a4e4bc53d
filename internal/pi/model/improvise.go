package model

import "time"

// Improviser makes up the reply to a request, and says how long to pause after each of its chunks.
// It must not call the script.
type Improviser func(Request) (reply Reply, pace time.Duration)

// Improvise hands the requests that no scripted reply answers to an improviser.
func (s *Script) Improvise(improviser Improviser) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.improviser = improviser
}
