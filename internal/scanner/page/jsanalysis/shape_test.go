package jsanalysis

import "testing"

func TestScriptsThatDifferOnlyInDataHaveOneShape(t *testing.T) {
	for _, pair := range [][2]string{
		{`show("apple", 3, true)`, `show('it\'s "a" pear', -4.5, false) // pears`},
		{`var item = {name: "a", tags: ["x"], stock: null}`, "var item = {\n\"name\": \"b\",\ntags: [\"x\", \"y\", {deep: [1]}]}"},
		{"title = `Apple`; go(`/a/${id}`)", "title = `Pear`; go(`/b/${id}`)"},
		{`list.push("a");`, `list.push("a"); list.push("b"); list.push("c");`},
		{`var chart_7f3a = draw(1)`, `var chart_19bc = draw(2)`},
		{`/* nothing */`, ``},
	} {
		if Shape(pair[0]) != Shape(pair[1]) {
			t.Errorf("%s differs from %s", pair[0], pair[1])
		}
	}
}

func TestScriptsThatDoOtherThingsHaveOtherShapes(t *testing.T) {
	for _, pair := range [][2]string{
		{`out.textContent = name`, `out.innerHTML = name`},
		{`out["textContent"] = name`, `out["innerHTML"] = name`},
		{`out.setAttribute("title", name)`, `out.setAttribute("href", name)`},
		{`addEventListener("load", run)`, `addEventListener("message", run)`},
		{`import a from "./a.js"`, `import a from "./b.js"`},
		{`show({text: "a"})`, `show({text: name})`},
		{`show([{text: escape(name)}])`, `show([{text: name}])`},
		{"show(`${title}`)", "show(`${name}`)"},
		{`show(name.replace(/</g, ""))`, `show(name.replace(/x/g, ""))`},
		{`v = clean(v); show(v)`, `show(v); v = clean(v)`},
	} {
		if Shape(pair[0]) == Shape(pair[1]) {
			t.Errorf("%s is taken for %s", pair[0], pair[1])
		}
	}
}

func TestACacheReadsAScriptOnce(t *testing.T) {
	var cache Cache
	first, again, other := cache.Read(`fetch("/a")`, "m"), cache.Read(`fetch("/a")`, "m"), cache.Read(`fetch("/b")`, "m")
	if &first.Calls[0] != &again.Calls[0] || other.Calls[0].URL != "/b" {
		t.Errorf("read %+v, %+v and %+v", first, again, other)
	}
}
