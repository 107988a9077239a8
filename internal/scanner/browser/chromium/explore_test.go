package chromium_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

func TestExploreWorksEveryKindOfControl(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<body>
		<div style="position: fixed; inset: 0; z-index: 9">An overlay</div>
		<span id=listened>Listened</span><span id=hovered>Hovered</span><div id=host></div><b id=bound>Bound</b>
		<a href="javascript:void fetch('/script-link')">Script</a><a href=/plain>Plain</a>
		<i class=delegated style="cursor: pointer">Delegated</i>
		<select onchange="fetch('/chosen/' + this.value)"><option>a<option>b</select>
		<div><input placeholder=Search onkeyup="event.key == 'Enter' && fetch('/search?q=' + this.value)"></div>
		<button onclick="setTimeout(() => fetch('/delayed'), 200)">Later</button>
		<button onclick="menu.innerHTML = '<p role=menuitem>First</p><p role=menuitem>Second</p>'">Menu</button>
		<div id=menu onclick="event.target.matches('p') && fetch('/menu/' + event.target.textContent); this.innerHTML = ''"></div>
		<button onclick="box.showModal()">Details</button>
		<dialog id=box><button onclick="box.remove()">Close</button><button onclick="fetch('/in-dialog')">More</button></dialog>
		<iframe srcdoc="<button onclick=&quot;fetch('/in-frame')&quot;>Framed</button>"></iframe>
		<script>
			listened.addEventListener("click", () => fetch("/listened"));
			hovered.addEventListener("mouseenter", () => fetch("/hovered"));
			host.attachShadow({mode: "open"}).innerHTML = "<button onclick=\"fetch('/in-shadow')\">Shadow</button>";
			bound.__reactProps$x = {onClick() {}};
			document.addEventListener("click", (e) => e.target.matches(".delegated, #bound") && fetch("/by/" + e.target.textContent));
		</script>`})
	result := run(t, newGate(t, scanOf(s.URL)), exploring(s.URL))
	s.wantSeen(t, "GET /listened", "GET /hovered", "GET /in-shadow", "GET /script-link", "GET /by/Delegated", "GET /by/Bound", "GET /chosen/b",
		"GET /search?q="+marker, "GET /delayed", "GET /menu/First", "GET /menu/Second", "GET /in-dialog", "GET /in-frame")
	s.wantUnseen(t, "GET /plain")
	wantText(t, result, ">First<")
	if delayed := wantRequest(t, result, "GET", s.URL+"/delayed"); delayed.Label != "Later" {
		t.Errorf("the delayed request has the label %q", delayed.Label)
	}
}

func TestFormsAreFilledWithTheMarkerAndJudgedByTheGate(t *testing.T) {
	pages := map[string]string{"/": `<form method=post action=/comments oninput="post.disabled = !this.checkValidity()">
		<input name=title required><input type=email name=author><input type=number name=stars min=3><input name=kept value=mine>
		<select name=topic><option value="">Choose<option>cats</select><input type=checkbox name=agree required>
		<button id=post disabled><i class=material-icons>send</i> Post comment</button></form>`}
	want := "title=" + marker + "&author=" + marker + "%40example.invalid&stars=3&kept=mine&topic=cats&agree=on"
	for writes, sent := range map[spec.Writes]int{spec.WritesAll: 1, spec.WritesCareful: 0, spec.WritesNone: 0} {
		s := newSite(t, pages)
		cfg := scanOf(s.URL)
		cfg.Writes = writes
		form := wantRequest(t, run(t, newGate(t, cfg), exploring(s.URL)), "POST", s.URL+"/comments")
		if form.Body != want || form.Label != "Post comment" || len(s.seen("POST")) != sent {
			t.Errorf("with writes: %s the form was %+v, and the site saw %q", writes, form, s.lines())
		}
	}
}

func TestExploreGoesOnAfterAControlLeavesThePage(t *testing.T) {
	s := newSite(t, map[string]string{
		"/": `<main id=view></main><script>
			const views = {
				"": '<button onclick="location = \'/elsewhere\'">Leave</button><form method=post action=/notes><button>Add</button></form>' +
					'<button onclick="location.hash = \'/inner\'">Inner</button><button onclick="fetch(\'/last\')">Last</button>',
				"#/inner": '<button onclick="fetch(\'/on-route\')">On route</button>',
			};
			(onhashchange = () => view.innerHTML = views[location.hash])();
			onbeforeunload = (e) => e.preventDefault();</script>`,
		"/thanks": `<body><script>document.body.append("thank" + "you")</script>`,
	})
	s.Handle("POST /notes", http.RedirectHandler("/thanks", http.StatusSeeOther))
	cfg := scanOf(s.URL)
	cfg.AllowWrites = []string{"POST /notes"}
	result := run(t, newGate(t, cfg), exploring(s.URL))
	s.wantSeen(t, "GET /elsewhere", "GET /last", "GET /on-route")
	wantText(t, result, "thankyou")
	if posts := len(s.seen("POST /notes")); posts != 1 || !slices.Contains(result.Routes, s.URL+"/#/inner") {
		t.Errorf("the form was sent %d times, and the routes are %q", posts, result.Routes)
	}
}

func TestControlsOfEarlierJobsAndEndlessRowsAreSkipped(t *testing.T) {
	menu := `<nav><button onclick="fetch('/menu')">Menu</button></nav>`
	s := newSite(t, map[string]string{
		"/one": menu + `<button onclick="fetch('/first')">Load</button>`,
		"/two": menu + `<button onclick="fetch('/second')">Load</button>` + strings.Repeat(`<p><button onclick="fetch('/row')">Row</button>`, 50),
	})
	g := newGate(t, scanOf(s.URL))
	first := run(t, g, exploring(s.URL+"/one"))
	run(t, g, exploring(s.URL+"/two", first.Controls...))
	for line, want := range map[string]int{"GET /menu": 1, "GET /first": 1, "GET /second": 1, "GET /row": 4} {
		if got := len(s.seen(line)); got != want {
			t.Errorf("%s was seen %d times, want %d", line, got, want)
		}
	}
}

func TestACookieThatAControlSetsIsNeitherSentNorKept(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<script>document.cookie = "zone=utc"</script>
		<button onclick="document.cookie = 'menu=folded'; fetch('/after')">More</button>`})
	sent := make(chan string, 10)
	s.HandleFunc("/after", func(_ http.ResponseWriter, r *http.Request) { sent <- r.Header.Get("Cookie") })
	g := newGate(t, scanOf(s.URL))
	run(t, g, exploring(s.URL))
	if kept := g.Session().Acquired(); len(sent) == 0 || <-sent != "zone=utc" || len(kept) != 1 || kept[0].Name != "zone" {
		t.Errorf("the session has %+v, and the site saw %q", kept, s.lines())
	}
}
