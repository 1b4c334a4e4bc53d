// Package limits shows, under a memory cap, that input past each stated limit is refused with a clear message.
package limits
