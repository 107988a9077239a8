package apidesc

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/platform/textfile"
)

const (
	maxDocument   = 64 << 20
	maxOperations = 5000
	maxSkipped    = 200
	maxShown      = 160
	// maxRequest bounds one operation, in bytes.
	maxRequest = 256 << 10
	// MaxRequests bounds all of them, in which each field counts for fieldBytes more.
	MaxRequests = 16 << 20
	fieldBytes  = 32
)

var (
	// Each signature is a pattern of its own, so that it is searched for by its literal start.
	jsonSignatures = []*regexp.Regexp{
		regexp.MustCompile(`"openapi"\s*:\s*"?\d`), regexp.MustCompile(`"swagger"\s*:\s*"?\d`),
		regexp.MustCompile(`"__schema"\s*:\s*\{`), regexp.MustCompile(`postman\.com\\?/(?:json\\?/)?collection`),
		regexp.MustCompile(`"_postman_id"\s*:`), regexp.MustCompile(`"starteddatetime"\s*:`),
		regexp.MustCompile(`"__export_format"\s*:`),
	}
	yamlSignature = regexp.MustCompile(
		`(?m)^["']?(?:(?:openapi|swagger|__export_format)["']?\s*:\s*["']?\d|type["']?\s*:\s*["']?\w+\.insomnia\.rest/)`)
	sdlSignature = regexp.MustCompile(`(?m)^\s*(?:extend\s+)?(?:type\s+(?:query|mutation)|schema)\s*(?:(?:@|implements\s)[^{]{0,200})?\{`)
	sdlType      = regexp.MustCompile(`(?m)^\s*(?:extend\s+)?type\s+\w+[^{\n]*\{`)
)

var errUnknownFormat = errors.New(
	"is in no known format: give OpenAPI 2 or 3, WSDL, a GraphQL schema or introspection result, HAR, Postman or Insomnia")

// Resembles reports, without parsing it, whether content is worth giving to Read.
func Resembles(content []byte) bool {
	if decoded, err := textfile.Decode(content); err == nil {
		content = []byte(decoded)
	}
	content = bytes.TrimSpace(content)
	if bytes.HasPrefix(content, []byte("<")) {
		return wsdlStart.Match(content)
	}
	content = bytes.ReplaceAll(bytes.ToLower(content), []byte("\r"), []byte("\n"))
	if bytes.HasPrefix(content, []byte("{")) {
		return slices.ContainsFunc(jsonSignatures, func(sign *regexp.Regexp) bool { return sign.Match(content) })
	}
	mentions := func(word string) bool { return bytes.Contains(content, []byte(word)) }
	return (mentions("openapi") || mentions("swagger") || mentions("insomnia")) && yamlSignature.Match(content) ||
		(mentions("query") || mentions("mutation")) && sdlSignature.Match(content)
}

// Fetch gives what a web address holds, and its address after any redirects. Its error is safe to show.
type Fetch func(address string) (content []byte, final string, err error)

// Source is a description, with what is needed to complete it.
type Source struct {
	Content []byte
	// Address is where Content was fetched from, or "".
	Address string
	// Environment is a Postman environment, whose values beat a collection's own.
	Environment []byte
	// Origins are those in scope. They choose among the environments of an Insomnia export.
	Origins []string
	// Fetch gets the web addresses that a $ref names. If it is nil, none is followed.
	Fetch Fetch
}

// Read reads a description that stands alone.
func Read(content []byte, marker string) (Description, error) {
	return Source{Content: content}.Read(marker)
}

// Read recognises a description's format and builds a request for each operation.
// Text that it makes up carries marker. An operation that cannot be read is named
// in Skipped; an error means that nothing could be, and is safe to show.
func (s Source) Read(marker string) (Description, error) {
	im := &importer{source: s, sampler: sampler{marker: marker, stepsLeft: maxDocumentSteps}}
	im.files = files{fetch: s.Fetch, mainContent: s.Content}
	if err := im.read(s.Content); err != nil {
		return Description{}, fmt.Errorf("the API description %w", err)
	}
	if len(s.Environment) > 0 && im.environment == nil {
		return Description{}, fmt.Errorf("the API description is %s, which takes no environment: leave that out", im.Format)
	}
	if im.droppedSkips > 0 {
		im.Skipped = append(im.Skipped, fmt.Sprintf("%d more parts could not be read", im.droppedSkips))
	}
	if im.droppedOperations > 0 {
		im.Skipped = append(im.Skipped,
			fmt.Sprintf("%d operations are beyond what one import takes (%d operations, or fewer large ones): split the description",
				im.droppedOperations, maxOperations))
	}
	return im.Description, nil
}

// importer gathers a Description.
type importer struct {
	Description
	sampler
	source Source
	// environment is nil if none was given. credentialVariables names the variables that a collection treats as secret.
	environment         *variables
	credentialVariables map[string]bool
	size, proseBytes    int
	// droppedSkips and droppedOperations count what Skipped and Operations have no room for.
	droppedSkips, droppedOperations int
}

func (im *importer) read(content []byte) error {
	if len(content) > maxDocument {
		return fmt.Errorf("is larger than %d MiB: split it, or export it without the content of replies", maxDocument>>20)
	}
	source, err := decodeText(content)
	if err != nil {
		return err
	}
	switch start := strings.TrimSpace(source); {
	case start == "":
		return errors.New("is empty: check its path or address")
	case wsdlStart.MatchString(start):
		return im.readWSDL(im.source.Address, []byte(start))
	case start[0] == '<':
		return errors.New("is HTML or XML: give the JSON, YAML or WSDL file, not a page that shows it or a login page")
	case strings.HasPrefix(start, "```"):
		return errors.New("begins with a Markdown fence: remove the lines of backticks around it")
	case strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*"):
		return errors.New("begins with a comment, which JSON does not allow: remove it")
	case start[0] == '{' || start[0] == '[':
		if im.root, err = parseJSON(source); im.root.get(bundleMember) != nil && isBundle(content) {
			im.root = nil
			return im.readBundle(source)
		}
	case isSDL(strings.ToLower(source)):
		return im.readSDL(source)
	default:
		// Only these come as YAML, and only their readers are safe from what aliases multiply.
		if im.root, err = parseYAML(source); err == nil && !isOpenAPI(im.root) && !isInsomnia(im.root) {
			return errUnknownFormat
		}
	}
	if err != nil {
		return err
	}
	return im.readTree(im.root)
}

func isSDL(lower string) bool {
	return !yamlSignature.MatchString(lower) && (sdlSignature.MatchString(lower) || sdlType.MatchString(lower))
}

func (im *importer) readTree(root *node) error {
	switch {
	case isOpenAPI(root):
		return im.readOpenAPI(im.source.Address)
	case root.get("__schema") != nil:
		return im.readIntrospection(root.get("__schema"))
	case root.get("data").get("__schema").is(object):
		return im.readIntrospection(root.get("data").get("__schema"))
	case root.get("log").get("entries").is(list):
		im.readHAR(root.get("log").get("entries"))
	case root.get("item").is(list):
		return im.readPostman(root)
	case root.get("collection").get("item").is(list):
		return im.readPostman(root.get("collection"))
	case isInsomnia(root):
		return im.readInsomnia(root)
	case root.get("values").is(list):
		return errors.New("is a Postman environment: give the collection, and this as its environment (--api-environment)")
	case root.get("requests").is(list):
		return errors.New("is a Postman collection of version 1: export it as version 2.1")
	case root.get("errors").is(list):
		return errors.New("is a GraphQL error, so introspection may be turned off: give the schema as a file")
	default:
		return errUnknownFormat
	}
	return nil
}

// add keeps the operation that build gives, or names it with the reason why not.
func (im *importer) add(name string, build func() (Operation, error)) {
	if len(im.Operations) >= maxOperations || im.size > MaxRequests || im.stepsLeft <= 0 {
		im.droppedOperations++
		return
	}
	im.beginOperation()
	op, err := build()
	size := len(op.Path) + len(op.Query) + len(op.Body)
	for _, values := range op.Header {
		size += len(values[0])
	}
	if err == nil && (size > maxRequest || im.exhausted()) {
		err = errTooLarge
	}
	if err != nil {
		im.skip(name, err.Error())
		return
	}
	for _, omission := range im.omissions {
		im.skip(name, omission)
	}
	op.Label = printable(op.Label)
	size += fieldBytes * (strings.Count(op.Query, "&") + strings.Count(op.Body, "&") + strings.Count(op.Body, ","))
	im.Operations, im.size = append(im.Operations, op), im.size+size
}

func (im *importer) skip(name, cause string) {
	if len(im.Skipped) < maxSkipped {
		im.Skipped = append(im.Skipped, printable(name)+": "+cause)
	} else {
		im.droppedSkips++
	}
}

func (im *importer) leaveOut(name, reason string) {
	if len(im.NeverTested) < maxSkipped {
		im.NeverTested = append(im.NeverTested, printable(name)+": "+reason)
	}
}

// printable makes a document's own words fit for one line of a message.
func printable(words string) string {
	words = strings.ToValidUTF8(words[:min(len(words), maxShown)], "")
	return strings.Join(strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsGraphic(r) || r == ' ' }), " ")
}
