package guards

// InjectsInEditor reports whether the guard's Inject starts the editor.
func InjectsInEditor(guard Guard) bool {
	switch guard.(type) {
	case leak, cleanup, exit, picker, handler, prompt:
		return true
	}
	return false
}
