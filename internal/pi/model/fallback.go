package model

import "time"

// Fallback makes up the reply to a request, and says how long to pause after each of its chunks.
// It must not call the script.
type Fallback func(Request) (reply Reply, pace time.Duration)

// SetFallback hands the requests that no scripted reply answers to fallback.
func (s *Script) SetFallback(fallback Fallback) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallback = fallback
}
