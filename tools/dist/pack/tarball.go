package pack

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"
)

// writeTarball packs a folder as npm does. The same files give the same bytes, so a lockfile's hash outlasts a rebuild.
func writeTarball(tarball, dir string) error {
	file, err := os.Create(tarball)
	if err != nil {
		return err
	}
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		header := tar.Header{Name: "package/" + name, Size: int64(len(content)), Mode: 0o644, ModTime: time.Unix(1e9, 0)}
		if path.Base(path.Dir(name)) == "bin" && path.Ext(name) != ".ts" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	return errors.Join(err, archive.Close(), zipped.Close(), file.Close())
}
