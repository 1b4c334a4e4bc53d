package report

import "slices"

// ViolationsOf returns those of one playing of a scenario.
func (r *Result) ViolationsOf(scenario Scenario) []Violation {
	return slices.DeleteFunc(slices.Clone(r.Violations), func(v Violation) bool { return v.attempt() != scenario.attempt() })
}

// PrintExplained is Print with a text in place of each failure and violation.
func (c *Console) PrintExplained(result *Result, dir, explanation string) {
	if features := result.featureRows(oneLine); features != nil {
		explanation = features.aligned() + "\n" + explanation
	}
	c.conclude(result, dir, explanation+"\n"+result.summary()+"\n")
}
