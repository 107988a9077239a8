package execlab

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

const recording = `{"log": {"version": "1.2", "entries": [{"request": {"method": "POST", "url": "%sstock", "headers": [],
"postData": {"mimeType": "application/xml", "text": "<?xml version=\"1.0\"?><stock><shelf>3</shelf><item>nails</item></stock>"}}}]}}`

func describeAPI(scan *spec.Scan) {
	scan.AllowWrites = []string{"POST /stock"}
	scan.APIDescription = &spec.APIDescription{Content: fmt.Appendf(nil, recording, scan.Target)}
}

var entity = regexp.MustCompile(`<!ENTITY (\w+) (SYSTEM )?"([^"]*)">`)

// stock expands internal entities in both twins, and shows only its second element.
func (s site) stock(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A broken body fails to decode.
	decoder := xml.NewDecoder(strings.NewReader(string(body)))
	decoder.Entity = map[string]string{}
	for _, m := range entity.FindAllStringSubmatch(string(body), -1) {
		switch name, external, text := m[1], m[2] != "", m[3]; {
		case !external:
			decoder.Entity[name] = text
		case s.Flawed && text == "file:///etc/passwd":
			decoder.Entity[name] = "root:x:0:0:root:/root:/bin/sh\n"
		case s.Flawed && strings.HasPrefix(text, "file:") && text != "file:///dev/null":
			// A file that does not exist leaves the entity undefined.
		default:
			decoder.Entity[name] = ""
		}
	}
	var asked struct {
		Item string `xml:"item"`
	}
	if decoder.Decode(&asked) != nil {
		http.Error(w, "Malformed.", http.StatusBadRequest)
		return
	}
	lab.Send(w, http.StatusOK, "text/plain", "In stock: "+asked.Item)
}
