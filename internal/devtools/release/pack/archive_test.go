package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"

	"assay/internal/platform/porttest"
)

func TestAProgramComesOutOfEitherArchiveRunnable(t *testing.T) {
	files := []file{{"folder/program", 0o755, []byte("code")}}
	tarball := tar.NewReader(porttest.Must(gzip.NewReader(bytes.NewReader(porttest.Must(archive("a.tar.gz", files))))))
	if header := porttest.Must(tarball.Next()); header.Name != files[0].name || header.Mode != 0o755 || string(porttest.Must(io.ReadAll(tarball))) != "code" {
		t.Errorf("the tarball has %+v", header)
	}
	packed := porttest.Must(archive("a.zip", files))
	zipped := porttest.Must(zip.NewReader(bytes.NewReader(packed), int64(len(packed))))
	if header := zipped.File[0]; header.Mode() != 0o755 || string(porttest.Must(fs.ReadFile(zipped, files[0].name))) != "code" {
		t.Errorf("the zip file has %+v", header)
	}
}

func TestAWorkWithoutALicenceIsRefused(t *testing.T) {
	var text bytes.Buffer
	if appendLicences(&text, "nothing", t.TempDir()) == nil || appendLicences(&text, "font", "../../../../"+fontFolder) != nil || !bytes.Contains(text.Bytes(), []byte("Apache License")) {
		t.Errorf("the licences are %.200s", &text)
	}
}
