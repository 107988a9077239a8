package crawl

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/urlscan"
)

var (
	mountPoint = lexicon.MustPattern("surface", "mount_point")
	// proseTags come and go with an article's text, and are no part of its page's frame.
	proseTags   = wordsIn("prose_tags")
	idleHandler = regexp.MustCompile(`^[\s;]*(?:void\(\d*\))?[\s;]*$`)
	callMethods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
)

func (r *htmlReader) openElement(e element) {
	r.tags[e.tag] = true
	r.mounted = r.mounted || e.tag == "app-root" || mountPoint.MatchString(e.Get("id"))
	r.wording += hash(e.Get("name"))
	if !slices.Contains(proseTags, e.tag) {
		r.layout[hash(e.tag, e.Get("name"), strings.Map(withoutDigits, e.Get("class")))] = true
	}
	r.noteMarkup(e)
	n := r.enter(e)
	if e.tag == "h2" && r.subheading == nil {
		r.subheading = n
	}
	r.listing.open(n)
	r.said.open(n)
	r.openTrigger(n, r.openControl(n))
	for _, a := range e.Attributes {
		r.readAttribute(e, a.Key, a.Val)
	}
	switch e.tag {
	case "a", "area":
		r.openAnchor(e)
	case "base":
		// No link below a longer one could be followed, and each would be resolved against it.
		if href := e.Get("href"); len(href) <= maxURLLength {
			r.base = cmp.Or(r.base, href)
		}
		r.add(link{ref: e.Get("href"), source: Guessed, prose: true})
	case "img":
		r.readLabel(e.caption())
	case "link":
		r.add(related(e.Get("href"), e.Get("rel")))
	case "meta":
		r.readMeta(e)
	case "param":
		r.addIfAddress(e.Get("value"), "param")
	case "isindex":
		r.add(link{ref: e.Get("action"), query: "isindex=" + r.marker})
	case "input":
		if formtoken.Is(e.Get("name"), e.Get("value")) && e.Is("type", "hidden") {
			r.tokens[e.Get("value")] = e.Get("name")
		}
	case "button":
		r.behaviour[hash(strings.Map(withoutDigits, e.Get("id")+" "+e.Get("name")+" "+e.Get("class")))] = true
	case "script":
		if src := cmp.Or(e.Get("src"), e.Get("href"), e.Get("xlink:href")); src != "" {
			r.evidence.Scripts = append(r.evidence.Scripts, src)
			r.add(link{ref: src, script: true})
			address, _, _ := strings.Cut(src, "?")
			r.behaviour[hash(address)] = true
		}
		r.raw = e
	case "style", "title":
		r.raw = e
	}
}

func (r *htmlReader) openAnchor(e element) {
	r.anchor = -1
	href := strings.TrimSpace(cmp.Or(e.Get("href"), e.Get("xlink:href")))
	r.addFragment(href)
	if r.readScheme(e, href) {
		return
	}
	before := len(r.links)
	r.add(link{ref: href, method: strings.ToUpper(cmp.Or(e.Get("data-method"), e.Get("data-turbo-method"))), label: e.warning() + e.caption()})
	if len(r.links) == before {
		return
	}
	r.anchors++
	if e.tag == "a" {
		r.anchor = before
	}
}

// readAttribute knows the attributes that hold addresses on whichever element they stand.
func (r *htmlReader) readAttribute(e element, name, value string) {
	switch name {
	case "src", "data":
		r.readSource(e, name, value)
	case "href", "xlink:href":
		if !slices.Contains([]string{"a", "area", "base", "link", "script"}, e.tag) {
			r.addAsset(value, "href")
		}
	case "srcset", "imagesrcset", "data-srcset":
		for _, ref := range urlscan.InSourceSet(value) {
			r.addAsset(ref, "srcset")
		}
	case "poster", "background", "dynsrc", "lowsrc", "codebase", "implementation", "icon", "data-src":
		r.addAsset(value, name)
	case "ping", "archive", "profile":
		for _, ref := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
			r.addAsset(ref, name)
		}
	case "cite", "longdesc":
		r.add(link{ref: value, source: Guessed, prose: true})
	case "manifest":
		r.add(link{ref: value, source: Resource})
	case "srcdoc":
		r.addMarkup(value, r.marker, r.nesting+1)
	case "style":
		r.addStyle(value)
	case "ng-version", "ng-app", "data-ng-app", "data-reactroot", "data-v-app", "v-cloak", "x-data":
		r.evidence.Attributes = addNotes(r.evidence.Attributes, name+"="+value)
		r.facts.Interactive = true
	default:
		r.readScripted(e, name, value)
	}
}

func (r *htmlReader) readSource(e element, name, value string) {
	switch file, query, _ := strings.Cut(value, "?"); {
	case e.tag == "script" || (name == "data" && e.tag != "object") || r.readScheme(e, value):
	case slices.Contains([]string{"iframe", "frame", "embed", "object"}, e.tag):
		r.add(link{ref: value})
	case query != "" && !staticFile.MatchString(file):
		// A script that serves images by name is a route like any other.
		r.add(link{ref: value})
	default:
		r.addAsset(value, name)
	}
}

// readScheme reads a javascript: or data: URL, and reports whether ref is one.
func (r *htmlReader) readScheme(e element, ref string) bool {
	scheme, source, _ := strings.Cut(strings.TrimSpace(ref), ":")
	if strings.EqualFold(scheme, "javascript") {
		r.addHandler(e, source)
		return true
	}
	kind, content, isData := urlscan.Data(ref)
	if strings.HasSuffix(kind, "html") || strings.HasSuffix(kind, "xml") {
		r.addMarkup(content, r.marker, r.nesting+1)
	}
	return isData
}

// readScripted reads the attributes that only scripts give a meaning.
func (r *htmlReader) readScripted(e element, name, value string) {
	switch {
	case strings.HasPrefix(name, "on") && !strings.Contains(name, "-"):
		r.addHandler(e, value)
	case strings.HasPrefix(name, "data-hx-") && slices.Contains(callMethods, strings.ToUpper(name[len("data-hx-"):])):
		// It is read as a trigger.
	case (strings.HasPrefix(name, "data-") || name == "ng-href" || name == "routerlink") && urlscan.IsAddress(value):
		// What a button's script does with its address is unknown, so its wording goes to the write policy.
		r.add(link{ref: value, source: Guessed, label: cmp.Or(e.caption(), name+" "+e.Get("data-method")), prose: true})
	}
}

func (r *htmlReader) addHandler(e element, source string) {
	if idleHandler.MatchString(source) {
		return
	}
	before := len(r.links)
	r.addScript(source, cmp.Or(e.caption(), e.Get("value")))
	for i := before; i < len(r.links) && (e.tag == "button" || e.tag == "input"); i++ {
		r.links[i].control.Button = true
		if e.tag == "button" && r.links[i].label == "" {
			r.pressed = append(r.pressed, i)
		}
	}
	r.behaviour[jsanalysis.Shape(source)], r.facts.Interactive = true, true
}

func (r *htmlReader) readMeta(e element) {
	name, content := e.Get("name"), e.Get("content")
	switch header := strings.ToLower(e.Get("http-equiv")); {
	case header == "refresh":
		r.anchors++
		r.add(link{ref: urlscan.InRefresh(content)})
	case strings.HasPrefix(header, "content-security-policy"):
		for _, ref := range urlscan.InPolicy(content) {
			r.addAsset(ref, "report")
		}
	case strings.EqualFold(name, "generator"):
		r.evidence.Generator = content
	case formtoken.IsHeader(name) && formtoken.IsMeta(name, content):
		r.metaToken, r.tokens[content] = name, name
	case strings.Contains(content, "<"):
		r.addMarkup(content, r.marker, r.nesting+1)
	default:
		r.addIfAddress(content, "meta")
	}
}

func (d *document) addIfAddress(text, kind string) {
	if urlscan.IsAddress(text) {
		d.addAsset(text, kind)
	}
}
