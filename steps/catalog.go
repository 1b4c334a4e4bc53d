package steps

import "slices"

// Subject is the phrases about one thing.
type Subject struct {
	Title string
	Steps []Entry
}

// Entry presents a phrase to a reader.
type Entry struct{ Example, Description string }

// The titles of the built-in subjects.
const (
	aboutEditor     = "The editor"
	aboutScreen     = "The screen"
	aboutPickers    = "Pickers and dialogs"
	aboutFiles      = "Files"
	aboutPrograms   = "Programs and git"
	aboutSetup      = "Setting Pi up"
	aboutRunning    = "Running Pi"
	aboutCauses     = "What an extension reacts to"
	aboutEffects    = "What an extension does"
	aboutSessions   = "Stored sessions"
	aboutScript     = "The model's script"
	aboutModels     = "Named models"
	aboutRequests   = "What the model was sent"
	aboutWire       = "The wire"
	aboutNetwork    = "The network"
	aboutUnknown    = "An extension that you do not know"
	aboutComponents = "Terminal components"
	aboutPivi       = "Only with pivi"
)

var subjectOrder = []string{
	aboutEditor, aboutScreen, aboutPickers, aboutFiles, aboutPrograms, aboutSetup, aboutRunning, aboutCauses, aboutEffects,
	aboutSessions, aboutScript, aboutModels, aboutRequests, aboutWire, aboutNetwork, aboutUnknown, aboutComponents, aboutPivi,
}

// Subjects lists every phrase. Each file of the user's own is a subject, after the built-in ones.
func (r Registry) Subjects() []Subject {
	var list []Subject
	for _, title := range subjectOrder {
		list = append(list, Subject{Title: title})
	}
	for _, p := range r.all() {
		at := slices.IndexFunc(list, func(s Subject) bool { return s.Title == p.subject })
		if at < 0 {
			at = len(list)
			list = append(list, Subject{Title: p.subject})
		}
		list[at].Steps = append(list[at].Steps, Entry{p.Example, p.Description})
	}
	return list
}
