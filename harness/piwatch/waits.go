package piwatch

import (
	"slices"
	"strconv"

	"pivi/internal/pi/shim"
)

// waitsOf returns the open components of a Pi in RPC mode, and the programs that have its input, oldest first.
// node/hosted.ts notes them, and only a host that can show them has any.
func (w *Watcher) waitsOf(pid int) []entry {
	return slices.DeleteFunc(w.log.unfinished(w.log.entries("wait")), func(each entry) bool { return each.Pid != pid })
}

// Hosts reports whether that Pi has an open component, or a program that has its input.
func (w *Watcher) Hosts(pid int) bool { return len(w.waitsOf(pid)) > 0 }

func hostedOf(waits []entry) (hosted shim.Hosted) {
	for _, each := range waits {
		hosted.Open = true
		hosted.Blocked = hosted.Blocked || each.Name == "blocking program"
		if each.Name != "passive overlay" {
			hosted.Asks = each.Name
			hosted.HoldsRun = hosted.HoldsRun || each.InRun
		}
	}
	return hosted
}

// firstUnawaited leaves out work that began before a wait, since that is taken to wait with it.
func firstUnawaited(pid int, works, waits []entry) string {
	for _, work := range works {
		if work.Pid == pid && (len(waits) == 0 || work.number() > waits[len(waits)-1].number()) {
			return work.Name
		}
	}
	return ""
}

// number orders the pieces of work and the waits of one Pi.
func (e entry) number() int {
	number, _ := strconv.Atoi(e.ID) // node/log.ts counts them.
	return number
}
