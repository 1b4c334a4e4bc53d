package serve

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pivi/report"
)

// reportLifetime keeps the folders of renamed and deleted tests from piling up.
const reportLifetime = 7 * 24 * time.Hour

var (
	notInName  = regexp.MustCompile(`[^a-z0-9]+`)
	folderName = regexp.MustCompile(`^[a-z0-9-]*\.[0-9a-f]{12}$`)
)

// folderFor empties and returns the folder of a test's reports, which is the same in each run.
func folderFor(out string, test *beginning) (string, error) {
	tests, err := filepath.Abs(filepath.Join(out, "tests"))
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(tests) // Prepare tells of a folder that cannot be used.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && folderName.MatchString(entry.Name()) && time.Since(info.ModTime()) > reportLifetime {
			_ = os.RemoveAll(filepath.Join(tests, entry.Name()))
		}
	}
	words := strings.Trim(notInName.ReplaceAllString(strings.ToLower(test.Name), "-"), "-")
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", test.File, test.Name, test.Identity))
	folder := filepath.Join(tests, fmt.Sprintf("%.50s.%.6x", words, digest))
	if err = os.RemoveAll(folder); err == nil {
		err = report.Prepare(folder)
	}
	if err != nil {
		return "", fmt.Errorf("--out must name a folder that can be written: %w", err)
	}
	return folder, nil
}
