package steps

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

const maxLineFeeds = 1_000_000

func init() {
	register(aboutFiles, []definition{{
		`a file {string} made of:`, `a file "dos.txt" made of:`,
		"Writes exactly these pieces, one to a line: a JSON string such as `\"a\\r\\n\"`, or a number for so many line feeds, up to a million in all.",
		vetted{
			func(_ *rehearsal, texts ...string) error { _, err := joinPieces(texts[1]); return err },
			func(s *Scenario, path, pieces string) error {
				content, err := joinPieces(pieces)
				if err != nil {
					return err
				}
				return s.world.Sandbox().WriteFile(path, []byte(content))
			},
		},
	}})
}

func joinPieces(pieces string) (string, error) {
	var content strings.Builder
	feeds := 0
	for line := range strings.Lines(pieces) {
		line = strings.TrimSpace(line)
		var piece string
		if count, err := strconv.ParseUint(line, 10, 31); err == nil {
			if feeds += int(count); feeds > maxLineFeeds {
				return "", fmt.Errorf("the numbers may stand for up to %d line feeds", maxLineFeeds)
			}
			piece = strings.Repeat("\n", int(count))
		} else if line != "" && (line[0] != '"' || json.Unmarshal([]byte(line), &piece) != nil) {
			return "", fmt.Errorf("the line `%.80s` is neither a JSON string nor a number of line feeds", line)
		}
		content.WriteString(piece)
	}
	return content.String(), nil
}
