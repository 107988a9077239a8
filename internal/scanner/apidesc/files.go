package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"assay/internal/scanner/memory"
)

// These bound the files that one description refers to, in all.
const (
	maxFiles     = 5000
	maxFileBytes = 32 << 20
)

var (
	errOutsideFolder = errors.New("it is outside the description's folder")
	errNoFolder      = errors.New("the description came without its folder: give it by its url, or as a file on the command line")
	errNotFetched    = errors.New("it is a web address, which is not fetched")
	errTooManyFiles  = fmt.Errorf("the description has more than %d files or %d MiB: split it", maxFiles, maxFileBytes>>20)
)

// file is one document of a description, or the reason why it cannot be read.
type file struct {
	// location is a web address, a path within the description's folder, or "".
	location string
	root     *node
	// xml stands in place of root in a WSDL description.
	xml *element
	err error
}

// files loads each document that a $ref or an import names, once and when it is first needed.
type files struct {
	main *file
	// open reads a path within the description's folder, and fetch a web address. Either may be nil.
	open   func(name string) ([]byte, error)
	fetch  Fetch
	loaded map[string]*file
	size   int
	// cost is that of the files so far. The main one's is added with the first other, since most descriptions have none.
	cost        int
	mainContent []byte
}

// begin sets the document that the others are reached from.
func (f *files) begin(location string, root *node) {
	f.main = &file{location: location, root: root}
	f.loaded = map[string]*file{location: f.main}
}

// named gives the file that address names in from. Nil stands for the main one.
func (f *files) named(from *file, address string) *file {
	if from = cmp.Or(from, f.main); address == "" {
		return from
	}
	location, err := locate(from.location, address)
	switch {
	case err != nil:
		return &file{err: err}
	case f.loaded[location] != nil:
		return f.loaded[location]
	case len(f.loaded) > maxFiles || f.size > maxFileBytes:
		return &file{err: errTooManyFiles}
	}
	loaded := &file{location: location}
	loaded.err, f.loaded[location] = f.load(loaded), loaded
	return loaded
}

// locate resolves an address. What a web document names is always on the web, and a path never leaves the folder.
func locate(base, address string) (string, error) {
	address = strings.ReplaceAll(address, `\`, "/")
	if webURL.MatchString(address) || webURL.MatchString(base) {
		u, err := url.Parse(base)
		if !webURL.MatchString(base) {
			u, err = &url.URL{}, nil
		}
		if err == nil {
			u, err = u.Parse(address)
		}
		if err != nil || !webURL.MatchString(u.String()) || u.User != nil {
			return "", errors.New("it is no http or https address, or has a user name in it")
		}
		return u.String(), nil
	}
	address = unescaped(url.PathUnescape, address)
	name := path.Join(path.Dir(base), address)
	if path.IsAbs(address) || strings.ContainsAny(address, `:\`) || !fs.ValidPath(name) {
		return "", errOutsideFolder
	}
	return name, nil
}

func (f *files) load(into *file) error {
	var content []byte
	var err error
	switch isWeb := webURL.MatchString(into.location); {
	case isWeb && f.fetch == nil:
		return errNotFetched
	case isWeb:
		content, into.location, err = f.fetch(into.location)
	case f.open == nil:
		return errNoFolder
	default:
		content, err = f.open(into.location)
	}
	if err != nil {
		return err
	}
	if f.size += len(content); f.size > maxFileBytes {
		return errTooManyFiles
	}
	cost := Cost(content)
	if f.cost, f.mainContent = f.cost+Cost(f.mainContent), nil; f.cost+cost > memory.MaxParse {
		return fmt.Errorf("with it the description %w", errTooCostly)
	}
	if f.cost += cost; f.main.xml != nil {
		into.xml, err = parseXML(content)
	} else if into.root, err = parseDocument(content); err == nil {
		into.claim(into.root)
	}
	if err != nil {
		return fmt.Errorf("it %w", err)
	}
	return nil
}

// claim marks the nodes as this file's, since a reference is relative to the file that it stands in.
func (f *file) claim(n *node) {
	if n.file != nil {
		return
	}
	n.file = f
	for _, item := range n.items {
		f.claim(item)
	}
	for _, m := range n.members {
		f.claim(m.value)
	}
}
