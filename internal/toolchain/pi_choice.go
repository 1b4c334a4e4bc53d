package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// oldestPiName asks for the oldest Pi that pivi works with, and latestPiName for the registry's newest.
	oldestPiName = "oldest"
	latestPiName = "latest"
)

// versionOrRange admits nothing that npm would take for a path, a URL or a flag.
var versionOrRange = regexp.MustCompile(`^[\^~<>=]* ?v?\d+(\.(\d+|[x*])){0,2}(-[\w.-]+)?( [\d.x*^~<>=| -]+)?$`)

// piChoice is one value of --pi. It has either the path of a program, or a version, a range or a tag of Pi's package.
type piChoice struct {
	given, path, release string
	// settled means that the registry has named the release.
	settled bool
}

// choosePi reads a value, and asks no registry.
func choosePi(given string) (choice piChoice, err error) {
	choice.given = given
	switch name := strings.ToLower(strings.TrimSpace(given)); {
	case name == "":
		choice.release = PinnedPi()
	case name == oldestPiName:
		choice.release = oldestPi.piVersion()
	case name == latestPiName:
		choice.release = name
	case len(name) <= maxSpecLength && versionOrRange.MatchString(name):
		choice.release = strings.TrimLeft(strings.TrimSpace(given), "=vV")
		if exactVersion.MatchString(choice.release) {
			err = refuseOldPi(choice.release)
		}
	default:
		if choice.path, err = locate(given); err != nil {
			return choice, badPi(given, err)
		}
	}
	if err != nil {
		return choice, badRelease(given, err)
	}
	return choice, nil
}

func choosePis(values []string) (choices []piChoice, err error) {
	for _, given := range values {
		choice, err := choosePi(given)
		if err != nil {
			return nil, err
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// resolvePis returns the Pi of each settled choice once, with a name that no other has.
func resolvePis(ctx context.Context, cache *Cache, node string, choices []piChoice) (pis []piInstall, err error) {
	for _, choice := range choices {
		pi, err := resolvePi(ctx, cache, node, choice)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(pis, func(other piInstall) bool { return slices.Equal(other.argv, pi.argv) }) {
			fmt.Fprintf(cache.progress, "%q is Pi %s, which is already chosen, so it runs once.\n", choice.given, pi.version)
			continue
		}
		pi.name = pi.version
		pi.choice = cmp.Or(choice.release, choice.given)
		namesake := func(other piChoice) bool { return other.release == pi.version }
		if choice.path != "" && (slices.ContainsFunc(choices, namesake) || slices.ContainsFunc(pis, pi.hasNameOf)) {
			pi.name = fmt.Sprintf("%s (%s)", pi.version, choice.given)
		}
		pis = append(pis, pi)
	}
	return pis, nil
}

func (p piInstall) hasNameOf(other piInstall) bool { return p.name == other.name }
