package piwatch

// WideLine is in the error that node/width.ts notes.
const WideLine = "a line is too wide"

// MeasureLines makes it an error of Pi's that an extension draws a line which is wider than its room.
func (s *Setup) MeasureLines() {
	s.sandbox.Setenv("PIVI_E2E_MEASURE_LINES", "1")
	s.given("the measuring of lines")
}
