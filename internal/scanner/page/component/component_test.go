package component_test

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/scanner/page/component"
)

// flawed gives the sightings that have a flaw. The script is "" for one that is judged by its address.
func flawed(table component.Table, address, script string) string {
	sightings := table.InAddress(address)
	if script != "" {
		sightings = table.InScript(address, script)
	}
	var names []string
	for _, s := range sightings {
		if len(table.FlawsOf(s, script)) > 0 {
			names = append(names, s.Name+" "+s.Version)
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}

func TestTheBuiltInTable(t *testing.T) {
	const site, selfClosing = "https://shop.test", "(?!area|br|col|embed|hr|img|input|link|meta|param)"
	table, _ := component.BuiltIn()
	for _, c := range []struct{ path, script, want string }{
		{"/jquery-3.4.1.slim.min.js", "", "jquery 3.4.1"},
		{"/npm/bootstrap@4.3.0/dist/js/bootstrap.bundle.min.js?v=2", "", "bootstrap 4.3.0"},
		{"/libs/angularjs/1.7.9/angular.min.js", "", "angularjs 1.7.9"},
		{"/libs/angularjs/1.2.32/angular.min.js", "", "angularjs 1.2.32"},
		{"/lodash-3.10.1.js", "", "lodash 3.10.1"},
		{"/handlebars-v3.0.3.js", "", "handlebars 3.0.3"},
		{"/app.js", "var a;\r\n/*!\r\n * jQuery JavaScript Library v2.2.4\r\n */" + selfClosing, "jquery 2.2.4"},
		{"/jquery-1.12.4.js", selfClosing, "jquery 1.12.4"},

		{"/jquery-3.5.0.slim.min.js", "", ""},
		{"/npm/bootstrap@3.4.1/dist/js/bootstrap.js", "", ""},
		{"/npm/jquery@3.4/dist/jquery.js", "", ""},
		{"/static/1.12.0/jquery.min.js", "", ""},
		{"/jquery.min.js?ver=1.12.4", "", ""},
		{"/jquery-migrate-1.4.1.js", "", ""},
		// A name that was kept, a fix that was backported, a style's banner, a credit and a requirement.
		{"/jquery-1.12.4.js", "/*! jQuery v3.7.1 */" + selfClosing, ""},
		{"/a.js", `/*! jQuery v3.3.1 */ isPlainObject "__proto__"`, ""},
		{"/a.js", `css("/*! Bootstrap v4.1.3 */ .row{}")`, ""},
		{"/a.js", "/** Lodash | Underscore.js 1.8.3 underscorejs.org/LICENSE */ templateSettings", ""},
		{"/a.js", `throw "needs jQuery v1.9.1";` + selfClosing, ""},
	} {
		if got := flawed(table, site+c.path, c.script); got != c.want {
			t.Errorf("%s with %q gives %q, want %q", c.path, c.script, got, c.want)
		}
	}
}

const repository = `{
"Widget": {
  "vulnerabilities": [
    {"atOrAbove": "1.2.0", "below": "1.10.0", "excludes": ["1.4.0-acme"], "severity": "high", "identifiers": {"CVE": ["CVE-2000-0001"]}},
    {"ranges": [{"atOrAbove": "2.0.0-beta.2", "below": "2.0.0"}], "summary": "Markup is not escaped"}
  ],
  "extractors": {
    "func": ["Widget.version"],
    "uri": ["/(§§version§§)/widget\\.js"],
    "filename": ["widget-(§§version§§)(\\.min)?\\.js"],
    "filecontent": ["Widget v(§§version§§)", "(§§version§§)(.)\\2", "(?<=w)(§§version§§)"],
    "filecontentreplace": ["/major=(\\d+),minor=(\\d+)/$1.$2.0/"],
    "hashes": {"a9993e364706816aba3e25717850c26c9cd0d89d": "1.3.0"}
  }
},
"dont check": {"extractors": {"uri": ["^https://counter.test/"]}}
}`

func TestARetireJSFile(t *testing.T) {
	for _, file := range []string{repository, "\ufeff" + repository, `{"backdoored": {}, "advisories": ` + repository + `}`} {
		table, summary, err := component.ReadRetireJS([]byte(file))
		if err != nil || summary.Components != 1 || summary.Flaws != 2 || summary.Patterns != 4 || len(summary.Unusable) != 2 {
			t.Fatalf("read %+v: %v", summary, err)
		}
		for _, c := range []struct{ path, script, want string }{
			{"/1.9.0/widget.js", "", "widget 1.9.0"},
			{"/widget-1.2.0.min.js", "", "widget 1.2.0"},
			{"/a.js", "Widget v2.0.0-beta.10 ", "widget 2.0.0-beta.10"},
			{"/a.js", "major=1,minor=5", "widget 1.5.0"},
			{"/a.js", "abc", "widget 1.3.0"},

			{"/a.js", "Widget v2.0.0-beta.1 ", ""},
			{"/a.js", "Widget v1.4.0-acme ", ""},
			{"/widget-1.1.9.js", "", ""},
			{"/widget-1.10.0.slim.js", "", ""},
			{"/widget-1.10.0-9f8e7d.js", "", ""},
			{"/widget-1f8e7d.js", "", ""},
			{"/1.9.0/widget.js", "the folder's version may be the application's", ""},
		} {
			if got := flawed(table, "https://shop.test"+c.path, c.script); got != c.want {
				t.Errorf("%s with %q gives %q, want %q", c.path, c.script, got, c.want)
			}
		}
	}
}

func TestABadFileSaysWhatIsWrong(t *testing.T) {
	changed := func(old, with string) string { return strings.Replace(repository, old, with, 1) }
	for file, want := range map[string]string{
		"":                                  "is not JSON",
		"\n\n<!DOCTYPE html>":               "line 3",
		"[]":                                "a member for each component",
		"{}":                                "has no component",
		`{"name": "shop"}`:                  `"name", the whole entry cannot be a JSON string`,
		changed(`"1.10.0"`, "1.1"):          "below cannot be a JSON number",
		changed(`"below"`, `"bellow"`):      `"Widget", vulnerabilities[0] needs a version`,
		changed(`"1.2.0"`, `">=1.2"`):       "atOrAbove",
		changed(`"/major`, `"major`):        "/search/replacement/",
		changed("§§version§§", "\xa7\xa7v"): "UTF-8",
	} {
		_, _, err := component.ReadRetireJS([]byte(file))
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
