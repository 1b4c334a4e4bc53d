package piwatch

import (
	"reflect"
	"slices"

	"pivi/internal/pi/shim"
)

// spareMark is in the environment of a Pi that is started in case it is needed. To steps, it starts with its first prompt.
const spareMark = "PIVI_SPARE=1"

func (w *Watcher) launchSpare(call shim.Invocation) shim.Launch {
	// A Pi that it starts is no spare.
	call.Env = slices.DeleteFunc(slices.Clone(call.Env), func(entry string) bool { return entry == spareMark })
	launch := w.launch(call, &process{})
	catalog := w.config.Script.Catalog()
	used := false
	watched := launch
	watched.BeforeCommand = func(kind string) {
		switch {
		case used:
		case kind == "prompt":
			used = true
			w.enlist(call)
		case kind == "new_session":
			// It is being taken, but may lack what a step has given to "every Pi that starts from now on". Its owner then starts another.
			if !reflect.DeepEqual(w.launch(call, &process{}), launch) || !reflect.DeepEqual(w.config.Script.Catalog(), catalog) {
				w.killSpare(call.Pid)
			}
		}
	}
	return watched
}

func (w *Watcher) killSpare(pid int) {
	for _, pi := range w.withSpares() {
		if pi.Pid == pid {
			_ = pi.Kill() // It may have ended by itself.
		}
	}
}

// enlist makes a spare the newest Pi.
func (w *Watcher) enlist(call shim.Invocation) {
	w.Ends.started(call.Pid, call.Args)
	w.mu.Lock()
	defer w.mu.Unlock()
	if at := slices.IndexFunc(w.spares, func(pi *Pi) bool { return pi.Pid == call.Pid }); at >= 0 {
		w.pis = append(w.pis, w.spares[at])
		w.spares = slices.Delete(w.spares, at, at+1)
	}
}

func (w *Watcher) withSpares() []*Pi {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Concat(w.pis, w.spares)
}
