package steps

func init() {
	actions = append(actions,
		`Pi has the model "google/gemini-2.5-flash"`, `Pi has the model "big" with a context of 2000 tokens`,
		`the model "big" costs "2.50" dollars for a million input tokens and "10" for output`,
		`the model "big" replies "Hello."`, `the model "big" replies:`, `the model "big" calls "read" with:`,
		`the model "big" fails with "overloaded"`, `the model calls "read" when sent "Look" with:`,
		`the model's next reply uses 1900 input and 20 output tokens`,
		`the model's next reply uses 10 input, 20 output, 900 cache read and 70 cache write tokens`,
		`the model takes "id" from the result of "todo" with "#(\d+)"`,
	)
	stories["named models"] = []stage{{
		given: []string{
			`Pi has the model "acme/one"`, `the model "scripted/one" replies "Hello."`, `Pi is prompted with "apples"`, `Pi is idle`,
			`the model's next reply uses 1 input and 1 output tokens`,
		},
		wrong: map[string]string{
			`the model "one" was called 0 times`:    `to "one" to be 0`,
			`the model "one" was sent "figs"`:       `a request to "one" to contain "figs"`,
			`the model "one" was not sent "apples"`: "request 1 not to contain",

			`the model's next reply uses 2 input and 2 output tokens`: "has its tokens already",
		},
		near: map[string]string{
			`the model "acme/one" was called 1 time`:   "seen: 0",
			`the model "acme/one" was sent "apples"`:   `a request to "acme/one"`,
			`the model "acme/one" was not sent "figs"`: "seen: 0",
		},
	}}
}
