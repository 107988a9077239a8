package scanfile

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/platform/textfile"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
)

// descriptionFields is api_description as the file has it: the API's fields, and paths, which only this machine reads.
type descriptionFields struct {
	URL             string          `json:"url"`
	Content         json.RawMessage `json:"content"`
	File            string          `json:"file"`
	Environment     json.RawMessage `json:"environment"`
	EnvironmentFile string          `json:"environment_file"`
}

// ReadDescription gives the content of an API description's file, bundled with those that it refers to in its folder.
func ReadDescription(path string) (json.RawMessage, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if bundle := apidesc.Bundle([]byte(text), filepath.Dir(path), filepath.Base(path)); bundle != nil {
		return bundle, nil
	}
	return json.Marshal(text)
}

// ReadEnvironment gives the content of a Postman environment's file.
func ReadEnvironment(path string) (json.RawMessage, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return json.Marshal(text)
}

func readText(path string) (string, error) {
	text, err := textfile.Read(path)
	if err == nil && strings.TrimSpace(text) == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return text, err
}

func (r reader) fillDescription(into *spec.APIDescription, node *yaml.Node, path string) error {
	var given descriptionFields
	err := r.fill(reflect.ValueOf(&given).Elem(), node, path)
	if err != nil {
		return err
	}
	into.URL, into.Content, into.Environment = given.URL, given.Content, given.Environment
	if given.EnvironmentFile != "" {
		if given.Environment != nil {
			return fault(node, path, "takes only one of environment and environment_file")
		}
		if into.Environment, err = ReadEnvironment(r.beside(given.EnvironmentFile)); err != nil {
			return fault(node, path+".environment_file", "cannot be read: %v", err)
		}
	}
	if given.File == "" {
		if bundle := apidesc.Bundle(spec.Unquoted(given.Content), filepath.Dir(r.file), filepath.Base(r.file)); bundle != nil {
			into.Content = bundle
		}
		return nil
	}
	if given.URL != "" || given.Content != nil {
		return fault(node, path, "takes only one of file, url and content")
	}
	if into.Content, err = ReadDescription(r.beside(given.File)); err != nil {
		return fault(node, path+".file", "cannot be read: %v", err)
	}
	return nil
}

// beside resolves a path from the folder of the file that is being read.
func (r reader) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.file), path)
}
