package feature

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestABackupThatComesAndGoesIsNoDeadLink(t *testing.T) {
	folder := t.TempDir()
	backup := filepath.Join(folder, "tides.feature~")
	done := make(chan struct{})
	var saving sync.WaitGroup
	defer saving.Wait()
	defer close(done)
	saving.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				if os.WriteFile(backup, nil, 0o644) != nil || os.Remove(backup) != nil {
					t.Error("the backup cannot be made and removed")
					return
				}
			}
		}
	})
	for range 2000 {
		if _, err := featuresIn(folder, map[string]bool{}); err != nil {
			t.Fatal(err)
		}
	}
}
