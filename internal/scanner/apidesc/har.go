package apidesc

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
)

var (
	assetPath = lexicon.MustPattern("surface", "page_part")
	assetType = regexp.MustCompile(
		`^(?:image|font|audio|video)/|^text/css|(?:java|ecma)script|^(?:image|font|script|stylesheet|media|manifest|websocket)$`)
	webURL = regexp.MustCompile(`^\s*(?i)https?://`)
)

func (im *importer) readHAR(entries *node) {
	im.Format = "HAR"
	for _, entry := range entries.items {
		im.noteCredentials(entry.get("request"))
	}
	seen := map[[5]string]bool{}
	for i, entry := range entries.items {
		request := entry.get("request")
		method, address := strings.ToUpper(request.get("method").keyword()), request.get("url").String()
		if method == "" || address == "" {
			im.skip(fmt.Sprintf("entry %d", i+1), "it has no method or no url: export the recording again")
			continue
		}
		origin, rest := splitBase(address)
		path, query := withoutQuery(rest)
		key := [5]string{method, origin, path, query, request.get("postData").get("text").String()}
		if !webURL.MatchString(address) || method == http.MethodOptions || method == http.MethodGet && isAsset(path, entry) || seen[key] {
			continue
		}
		seen[key] = request.get("postData").get("params").first() == nil || key[4] != ""
		// A recorded path has no variables.
		path = escapePath(im.recordedPath(path))
		im.add(method+" "+path, func() (Operation, error) { return im.readEntry(origin, path, query, request) })
	}
}

func isAsset(path string, entry *node) bool {
	return assetPath.MatchString(path) || assetType.MatchString(entry.get("_resourceType").keyword()) ||
		assetType.MatchString(entry.get("response").get("content").get("mimeType").keyword())
}

func (im *importer) noteCredentials(request *node) {
	for _, header := range request.get("headers").elements() {
		name, value := header.get("name").keyword(), header.get("value").String()
		if name == "cookie" {
			for cookie := range strings.SplitSeq(value, ";") {
				_, content, _ := strings.Cut(cookie, "=")
				im.noteSecret(content)
			}
		} else if !strings.HasPrefix(name, ":") && (credentialHeader.MatchString(name) || isTokenName(name)) {
			im.noteSecret(value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	for _, cookie := range request.get("cookies").elements() {
		im.noteSecret(cookie.get("value").String())
	}
}

func (im *importer) readEntry(origin, path, query string, request *node) (Operation, error) {
	op, err := newOperation(request.get("method").String(), origin, path)
	if err != nil {
		return op, err
	}
	op.Query = im.recordedQuery(splitPairs(query))
	posted := request.get("postData")
	mediaType := posted.get("mimeType").String()
	for _, header := range request.get("headers").elements() {
		im.setHeader(op.Header, header.get("name").String(), header.get("value").String())
		if header.get("name").keyword() == "content-type" {
			mediaType = cmp.Or(header.get("value").String(), mediaType)
		}
	}
	im.writes = true
	parameters := posted.get("params").elements()
	if len(parameters) == 0 || encodingOf(mediaType) != asMultipart && posted.get("text").String() != "" {
		return op, im.setRecordedBody(&op, mediaType, posted.get("text").String())
	}
	var fields []recordedField
	for _, p := range parameters {
		f := recordedField{name: p.get("name").String(), value: p.get("value").String()}
		f.isFile = p.get("fileName").String() != "" || f.value == "(binary)"
		if encodingOf(mediaType) != asMultipart {
			mediaType, f.name, f.value = formType, unescaped(url.PathUnescape, f.name), unescaped(url.PathUnescape, f.value)
		}
		fields = append(fields, f)
	}
	im.setRecordedForm(&op, mediaType, fields)
	return op, nil
}
