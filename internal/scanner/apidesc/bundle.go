package apidesc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const bundleMember = "assay_bundle"

// bundle is a description with the files that it refers to, by their paths within its folder.
type bundle struct {
	Main  string            `json:"main"`
	Files map[string]string `json:"files"`
	// Unread gives the cause for each file that could not be included.
	Unread map[string]string `json:"unread,omitempty"`
}

// Bundle joins an OpenAPI or WSDL description and the files that its requests need into one document for Read.
// The description is called name in folder, and nothing outside folder is read, whatever its links point to.
// It gives nil if there is nothing to join, and leaves it to Read to say what is wrong with a description.
func Bundle(content []byte, folder, name string) json.RawMessage {
	b := bundle{Main: name, Files: map[string]string{name: string(content)}, Unread: map[string]string{}}
	s := sampler{steps: maxDocumentSteps}
	s.files.open = func(name string) ([]byte, error) {
		content, err := readWithin(folder, name)
		b.Files[name], _ = decodeText(content) // What cannot be decoded is dropped below.
		return content, err
	}
	if root, err := parseDocument(content); err == nil && isOpenAPI(root) {
		s.files.begin(name, root)
		s.loadReachable(root.get("paths"), root.get("servers"))
	} else if wsdlStart.Match(content) {
		if root, err := parseXML(content); err == nil {
			readDefinitions(&s.files, name, root)
		}
	}
	for location, f := range s.files.loaded {
		if f.err != nil && !webURL.MatchString(location) {
			delete(b.Files, location)
			b.Unread[location] = f.err.Error()
		}
	}
	if len(b.Files)+len(b.Unread) == 1 {
		return nil
	}
	joined, _ := json.Marshal(map[string]bundle{bundleMember: b}) // Strings always encode.
	return joined
}

// loadReachable resolves every reference below the nodes, but for those in replies and extensions, which no request needs.
func (s *sampler) loadReachable(nodes ...*node) {
	type place struct {
		*node
		// hasNames is set where the members' names are the API's own, and no keywords.
		hasNames bool
	}
	var places []place
	seen := map[place]bool{}
	visit := func(p place) {
		if len(p.entries())+len(p.elements()) > 0 && !seen[p] {
			places, seen[p] = append(places, p), true
		}
	}
	for _, n := range nodes {
		visit(place{node: n})
	}
	for len(places) > 0 {
		at := places[0]
		places = places[1:]
		for _, item := range at.items {
			visit(place{node: item})
		}
		for _, m := range at.members {
			switch name := strings.ToLower(m.name); {
			case name == "$ref" && m.value.is(text):
				target, _ := s.resolveRef(m.value) // Read names the fault, with the operation that it costs.
				visit(place{target, at.hasNames})
			case at.hasNames:
				visit(place{node: m.value})
			case name != "responses" && name != "callbacks" && (!isExtension(name) || name == "x-example"):
				visit(place{m.value, name == "properties" || name == "examples"})
			}
		}
	}
}

// readWithin reads a regular file of folder. Its errors name no path of this machine.
func readWithin(folder, name string) ([]byte, error) {
	errUnreadable := errors.New("it may not be read, or is behind a link that is absolute or leads out of the description's folder")
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, errUnreadable
	}
	defer func() { _ = root.Close() }()
	switch info, err := root.Stat(filepath.FromSlash(name)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, errUnreadable
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	}
	f, err := root.Open(filepath.FromSlash(name))
	if err != nil {
		return nil, errUnreadable
	}
	defer func() { _ = f.Close() }()
	content, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, errUnreadable
	}
	return content, nil
}

// readBundle reads what Bundle made. Its files are only ever looked up in it.
func (im *importer) readBundle(source string) error {
	var wrapped map[string]bundle
	if json.Unmarshal([]byte(source), &wrapped) != nil {
		return errors.New("is a damaged bundle: give the description's main file again")
	}
	b := wrapped[bundleMember]
	im.files.mainContent = []byte(b.Files[b.Main])
	im.files.open = func(name string) ([]byte, error) {
		if content, found := b.Files[name]; found {
			return []byte(content), nil
		}
		return nil, errors.New(cmp.Or(printable(b.Unread[name]), "it was not sent with the description"))
	}
	if wsdlStart.MatchString(b.Files[b.Main]) {
		return im.readWSDL(b.Main, []byte(b.Files[b.Main]))
	}
	var err error
	if im.root, err = parseDocument([]byte(b.Files[b.Main])); err != nil {
		return fmt.Errorf("has a main file that %w", err)
	}
	return im.readOpenAPI(b.Main)
}
