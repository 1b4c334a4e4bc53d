package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pivi/internal/files/artifact"
)

const metadataFormat = 1

// SaveBundle writes a recording to the next replay-NNNN folder of root ("outputs" if empty), and returns that folder.
// replay.txt and replay.ans hold every frame, final.txt, final.ans and final.svg the last viewport, and metadata.json
// the rest. The folder appears whole or not at all, however many processes save at once.
func SaveBundle(root string, r Recording) (dir string, err error) {
	if len(r.Frames) == 0 {
		return "", errors.New("the recording has no frame to save")
	}
	final, err := pictureOf(r.Frames[len(r.Frames)-1], resetStyle) // Pi ends each line of a component so.
	if err != nil {
		return "", err
	}
	metadata, err := metadataOf(r)
	if err != nil {
		return "", err
	}
	return save(root, map[string]string{
		"replay.txt": r.Timeline(false), "replay.ans": r.Timeline(true), "metadata.json": metadata,
		"final.txt": final.txt(), "final.ans": final.ans(), "final.svg": final.svg(),
	})
}

// SaveSnapshot writes a frame's viewport as the one file of the next replay-NNNN folder of root ("outputs" if empty),
// and returns the file's path. The format is "svg", the default, or "ans". As on a terminal, a style lasts from one
// line to the next.
func SaveSnapshot(root string, f Frame, format string) (path string, err error) {
	format = cmp.Or(format, "svg")
	draw := map[string]func(picture) string{"svg": picture.svg, "ans": picture.ans}[format]
	if draw == nil {
		return "", fmt.Errorf("unknown format %q; use svg or ans", format)
	}
	final, err := pictureOf(f, "")
	if err != nil {
		return "", err
	}
	dir, err := save(root, map[string]string{"final." + format: draw(final)})
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "final."+format), nil
}

func save(root string, files map[string]string) (string, error) {
	root = cmp.Or(root, artifact.DefaultRoot)
	staged, err := artifact.Stage(root)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staged)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(staged, name), []byte(content), 0o666); err != nil {
			return "", err
		}
	}
	return artifact.Publish(root, staged)
}

func metadataOf(r Recording) (string, error) {
	type summary struct {
		Label   string `json:"label"`
		Columns int    `json:"columns"`
		Rows    int    `json:"rows"`
		Renders int    `json:"renders"`
	}
	frames := make([]summary, len(r.Frames))
	for i, f := range r.Frames {
		frames[i] = summary{Clean(f.Label), f.Columns, f.Rows, f.Renders}
	}
	last := frames[len(frames)-1]
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Format     int         `json:"format"`
		Columns    int         `json:"columns"`
		Rows       int         `json:"rows"`
		Frames     []summary   `json:"frames"`
		ModelCalls []ModelCall `json:"model_calls"`
	}{metadataFormat, last.Columns, last.Rows, frames, cleanCalls(r.ModelCalls)})
	return out.String(), err
}
