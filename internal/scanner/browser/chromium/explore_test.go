package chromium_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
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

func TestExploreActsOnWhatListens(t *testing.T) {
	slow.Test(t)
	s := newSite(t,
		map[string]string{"/frame": `<p id=inner>Inner</p><script>inner.addEventListener("click", () => fetch("/framed"))</script>`,
			"/": `<body><span class=helped>One</span><span data-row-id=7>Two</span><span class=twice>Three</span><span class=over>Four</span>
		<ul id=list><li><b class=more>Five</b></ul><div id=keyed tabindex=0>Six</div><div id=tip>Seven</div>
		<form method=post action=/orders><input id=city><input id=kept value=mine><textarea id=note></textarea><button>Delete</button></form>
		<input type=range id=level><iframe src=/frame></iframe><a href=/plain>Plain</a>
		<script>
			const on = (holder, type, selector, act) => holder.addEventListener(type, (e) => e.target.closest(selector) && act());
			on(document, "click", ".helped", () => fetch("/helped"));
			on(document, "click", "a", () => {});
			on(document, "mouseover", ".over", () => fetch("/over"));
			on(list, "click", ".more", () => fetch("/more"));
			document.onclick = (e) => e.target.dataset.rowId && fetch("/row");
			addEventListener("dblclick", (e) => e.target.classList.contains("twice") && fetch("/twice"));
			keyed.onkeydown = (e) => e.key == "Enter" && fetch("/keyed");
			tip.onmouseenter = () => tip.timer = setTimeout(() => fetch("/tip"), 50);
			tip.onmouseleave = () => clearTimeout(tip.timer);
			city.addEventListener("input", () => fetch("/cities?q=" + city.value));
			kept.addEventListener("change", () => fetch("/kept?v=" + kept.value));
			note.addEventListener("keyup", () => fetch("/preview"));
			level.addEventListener("input", () => fetch("/level"));
		</script>`})
	run(t, newGate(t, scanOf(s.URL)), exploring(s.URL))
	s.wantSeen(t, "GET /helped", "GET /over", "GET /more", "GET /row", "GET /twice", "GET /keyed", "GET /tip", "GET /cities?q="+marker,
		"GET /kept?v=mine", "GET /preview", "GET /level", "GET /framed")
	s.wantUnseen(t, "GET /plain", "POST")
}

func TestWhatListensIsHeldByTheWritePolicy(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<body><span class=act>Delete</span><span id=row>Row</span><span id=saved>Name</span>
		<div id=holder>Delete the account <i id=help>Now</i></div>
		<script>
			document.addEventListener("click", (e) => e.target.matches(".act") && fetch("/x1"));
			row.addEventListener("dblclick", function deleteRow() { fetch("/x2") });
			holder.addEventListener("click", () => fetch("/x3"));
			help.addEventListener("click", () => {});
			saved.addEventListener("mouseover", () => fetch("/x4", {method: "PUT", body: "a"}));
		</script>`})
	wantRequest(t, run(t, newGate(t, scanOf(s.URL)), exploring(s.URL)), "PUT", s.URL+"/x4")
	s.wantUnseen(t, "GET /x", "PUT")
}

func TestWhatOnlyLooksLikeAButtonIsLeftAlone(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<button>One</button><p role=button>Two</p><p style="cursor: pointer">Three</p>
		<p onclick="fetch('/heard')">Four</p>`})
	if result := run(t, newGate(t, scanOf(s.URL)), exploring(s.URL)); len(result.Controls) != 1 || len(s.seen("GET /heard")) != 1 {
		t.Errorf("%d controls were activated, and the site saw %q", len(result.Controls), s.lines())
	}
}

func TestAHeldMessageOfAPollingTransportDoesNotMakeThePageReconnect(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<script>
		fetch("/live/?EIO=4", {method: "POST", body: "40"}).then((reply) => fetch(reply.status == 200 ? "/quiet" : "/reconnect"))</script>`})
	run(t, newGate(t, scanOf(s.URL)), opening(s.URL))
	s.wantSeen(t, "GET /quiet")
	s.wantUnseen(t, "POST", "GET /reconnect")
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
	if noted := run(t, g, exploring(s.URL)).Cookies; !slices.Equal(noted, []browser.ScriptCookie{{Name: "zone"}, {Name: "menu", Held: true}}) {
		t.Errorf("the result names %+v", noted)
	}
	if kept := g.Session().Acquired(); len(sent) == 0 || <-sent != "zone=utc" || len(kept) != 1 || kept[0].Name != "zone" {
		t.Errorf("the session has %+v, and the site saw %q", kept, s.lines())
	}
}
