package toolchain

import "context"

// piChoice is one value of --pi.
type piChoice string

func choosePis(names []string) (choices []piChoice, err error) {
	for _, name := range names {
		chosen := name
		if name != "" && name != oldestPiName {
			if chosen, err = locate(name); err != nil {
				return nil, badPi(name, err)
			}
		}
		choices = append(choices, piChoice(chosen))
	}
	return choices, nil
}

func resolvePis(ctx context.Context, cache *Cache, node string, choices []piChoice) (pis []piInstall, err error) {
	for _, choice := range choices {
		pi, err := resolvePi(ctx, cache, node, string(choice))
		if err != nil {
			return nil, err
		}
		pis = append(pis, pi)
	}
	return pis, nil
}
