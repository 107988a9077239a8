package apidesc

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
)

// maxInsomniaValues bounds the values of an export, counting each use of a YAML alias.
const maxInsomniaValues = 2 << 20

var (
	insomniaVariable = regexp.MustCompile(`\{\{\s*(?:_\.|_\[\s*['"])?([^{}'"|]{1,100}?)(?:['"]\s*\])?\s*(?:\|[^{}]*)?\}\}`)
	insomniaTag      = regexp.MustCompile(`(?s)\{%\s*(\w*).*?%\}`)
	// tagVariables gives Postman's variable for those of Insomnia's tags that have one.
	tagVariables = map[string]string{"uuid": "$guid", "now": "$isoTimestamp"}
)

func isInsomnia(root *node) bool {
	return root.get("_type").keyword() == "export" && root.get("resources").is(list) ||
		strings.Contains(root.get("type").keyword(), ".insomnia.rest/")
}

// readInsomnia rewrites an export as a Postman collection, and reads that.
func (im *importer) readInsomnia(root *node) error {
	if budget := maxInsomniaValues; !root.fits(&budget, 0) {
		return errors.New("is too large, or expands too far through its aliases: export one collection at a time")
	}
	collection := &node{kind: list}
	if resources := root.get("resources"); resources != nil {
		im.Format = "Insomnia " + printable(cmp.Or(root.get("__export_format").String(), "4"))
		for _, workspace := range nestResources(resources.elements()) {
			collection.items = append(collection.items, im.insomniaWorkspace(workspace.get("children"), workspace.get("environments")))
		}
	} else if im.Format = "Insomnia 5"; root.get("collection") != nil {
		collection.items = append(collection.items, im.insomniaWorkspace(root.get("collection"), root.get("environments")))
	} else {
		return errors.New("is an Insomnia export with no requests: export the collection")
	}
	return im.readCollection(objectOf(member{"item", collection}))
}

// fits reports whether a tree, with its aliases expanded, is within the budget and the limit on nesting.
func (n *node) fits(budget *int, depth int) bool {
	if *budget -= 1 + len(n.text)/bytesPerStep; *budget < 0 || depth > maxNesting {
		return false
	}
	for _, item := range n.items {
		if !item.fits(budget, depth+1) {
			return false
		}
	}
	for _, m := range n.members {
		if *budget -= len(m.name) / bytesPerStep; !m.value.fits(budget, depth+1) {
			return false
		}
	}
	return true
}

// nestResources turns version 4's flat list into workspaces that are nested as in version 5.
func nestResources(resources []*node) (workspaces []*node) {
	children, ids := map[string][]*node{}, map[string]bool{}
	for _, r := range resources {
		parent := r.get("parentId").String()
		children[parent], ids[r.get("_id").String()] = append(children[parent], r), true
	}
	var nest func(id string, depth int) []member
	nest = func(id string, depth int) []member {
		items, environments, below := &node{kind: list}, &node{kind: list}, children[id]
		delete(children, id) // Each resource is placed once, so ids that repeat make no circle.
		for _, r := range below {
			nested := r
			if id := r.get("_id").String(); id != "" && depth < maxNesting {
				nested = objectOf(append(nest(id, depth+1), r.members...)...)
			}
			switch kind := r.get("_type").keyword(); {
			case kind == "environment":
				environments.items = append(environments.items, nested)
			case kind == "request_group":
				items.items = append(items.items, nested)
			case kind == "workspace":
				workspaces = append(workspaces, nested)
			case strings.HasSuffix(kind, "request") || r.get("url") != nil && r.get("method") != nil:
				items.items = append(items.items, r)
			}
		}
		return []member{{"children", items}, {"environments", environments.first()}, {"subEnvironments", environments}}
	}
	for _, r := range resources {
		if parent := r.get("parentId").String(); children[parent] != nil && (parent == "" || !ids[parent]) {
			workspaces = append(workspaces, objectOf(nest(parent, 0)...))
		}
	}
	return workspaces
}

func (im *importer) insomniaWorkspace(children, base *node) *node {
	defined := append(insomniaVariables(base), insomniaVariables(im.chooseEnvironment(base))...)
	return objectOf(member{"variable", listOf(defined)}, member{"item", im.insomniaItems(children, nil)})
}

// chooseEnvironment gives the sub-environment that names an origin in scope. Failing that, the base
// environment serves alone if it has an address, and otherwise with the first sub-environment.
func (im *importer) chooseEnvironment(base *node) *node {
	subs := base.get("subEnvironments")
	for _, origin := range im.source.Origins {
		_, host, _ := strings.Cut(origin, "://")
		for _, environment := range append([]*node{base}, subs.elements()...) {
			for _, v := range insomniaVariables(environment) {
				value := v.get("value").keyword()
				if named, _ := splitBase(value); named == origin || strings.HasPrefix(value+"/", host+"/") {
					return environment
				}
			}
		}
	}
	for _, v := range insomniaVariables(base) {
		if webURL.MatchString(v.get("value").String()) {
			return nil
		}
	}
	return subs.first()
}

// insomniaVariables lists the data of an environment or a folder, with dotted names for what is nested.
func insomniaVariables(holder *node) (defined []*node) {
	secret := map[string]bool{}
	for _, row := range holder.get("kvPairData").elements() {
		secret[row.get("name").String()] = row.get("type").keyword() == "secret"
	}
	var add func(prefix string, data *node)
	add = func(prefix string, data *node) {
		for _, m := range data.entries() {
			name, kind := prefix+m.name, "default"
			if secret[name] || strings.HasPrefix(name, "__insomnia_vault") {
				kind = "secret"
			}
			if !m.value.is(object) {
				defined = append(defined, objectOf(member{"key", textNode(name)}, member{"value", template(m.value)}, member{"type", textNode(kind)}))
			} else if len(name) < maxShown {
				add(name+".", m.value)
			}
		}
	}
	add("", cmp.Or(holder.get("data"), holder.get("environment")))
	return defined
}

// template rewrites Insomnia's variables and tags as Postman's variables. No tag is run.
func template(written *node) *node {
	rewritten := insomniaTag.ReplaceAllStringFunc(written.String(), func(tag string) string {
		return "{{" + cmp.Or(tagVariables[insomniaTag.FindStringSubmatch(tag)[1]], "id") + "}}"
	})
	return textNode(insomniaVariable.ReplaceAllString(rewritten, "{{$1}}"))
}
