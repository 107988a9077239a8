package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"time"
)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// Every file has the same time, so the same source gives the same archive.
var fileTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// archive packs files as the name's extension says.
func archive(name string, files []file) ([]byte, error) {
	var out bytes.Buffer
	write := writeTarball
	if strings.HasSuffix(name, ".zip") {
		write = writeZip
	}
	err := write(&out, files)
	return out.Bytes(), err
}

func writeZip(out *bytes.Buffer, files []file) error {
	packed := zip.NewWriter(out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fileTime}
		header.SetMode(f.mode)
		entry, err := packed.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.content)
		}
		if err != nil {
			return err
		}
	}
	return packed.Close()
}

func writeTarball(out *bytes.Buffer, files []file) error {
	compressed := gzip.NewWriter(out)
	packed := tar.NewWriter(compressed)
	for _, f := range files {
		err := packed.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: fileTime})
		if err == nil {
			_, err = packed.Write(f.content)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(packed.Close(), compressed.Close())
}
