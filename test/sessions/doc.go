// Package sessions records the session files in fixtures/sessions with the real Pi, and checks that they are current.
package sessions
