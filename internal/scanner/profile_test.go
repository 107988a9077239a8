package scanner

import (
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

var ownProfile = map[string]string{"motto": `Tea & "cake"`, "city": "", "bio": "One\r\ntwo", "notes": "", "size": "", "sex": ""}

// profileSite saves a profile whose version is the present one, or only its first submission if it is stuck.
type profileSite struct {
	sync.Mutex
	values  map[string]string
	version int
	stuck   bool
}

func (p *profileSite) serve(w http.ResponseWriter, r *http.Request) {
	p.Lock()
	defer p.Unlock()
	isCurrent := r.PostFormValue("version") == strconv.Itoa(p.version) && r.PostFormValue("user") == "anne"
	if isCurrent && (!p.stuck || p.version == 0) {
		p.version++
		for name := range p.values {
			p.values[name] = r.PostFormValue(name)
		}
	}
	shown := func(name string) string { return html.EscapeString(p.values[name]) }
	mark := func(name, word string) string { return strings.Repeat(word, min(1, len(p.values[name]))) }
	writePage(w, fmt.Sprintf(`<form method=post action=/profile><input type=hidden name=version value=%d><input name=user value=anne>
		<input name=motto value="%s"><input name=city value="%s"><textarea name=bio>%s</textarea><textarea name=notes>%s</textarea>
		<select name=size><option value="">None<option %s>L</select><input type=radio name=sex value=f %s>
		<input type=password name=new_password><input type=password name=again><button>Save</button></form>`,
		p.version, shown("motto"), shown("city"), shown("bio"), shown("notes"), mark("size", "selected"), mark("sex", "checked")))
}

func (p *profileSite) isIntact() bool {
	p.Lock()
	defer p.Unlock()
	return maps.Equal(p.values, ownProfile)
}

func startProfile(t *testing.T, stuck bool) (*profileSite, spec.Scan) {
	t.Helper()
	site := &profileSite{values: maps.Clone(ownProfile), stuck: stuck}
	cfg := config(serve(t, site.serve))
	cfg.AllowWrites = []string{"POST /profile"}
	cfg.Authentication = &spec.Authentication{Type: spec.AuthHeader, Name: "X-Key", Value: "0123456789abcdef"}
	return site, cfg
}

func TestAProfileIsPutBack(t *testing.T) {
	slow.Test(t)
	site, cfg := startProfile(t, false)
	if left := scan(t, cfg).Coverage().Records.Left; !site.isIntact() || site.version < 2 || len(left) > 0 {
		t.Errorf("after %d changes the profile is %q, and left is %+v", site.version, site.values, left)
	}
}

func TestAProfileIsPutBackFromTheCheckpointBeforeItsFirstChange(t *testing.T) {
	for _, stuck := range []bool{false, true} {
		site, cfg := startProfile(t, stuck)
		var first *Scan
		var stored []byte
		env := loopbackEnv()
		env.Save = func(context.Context) (err error) {
			if !site.isIntact() {
				t.Error("the profile was changed before it was stored")
			}
			stored, err = first.Checkpoint()
			return err
		}
		first = porttest.Must(Open(cfg, env, nil, Spent{}))
		t.Cleanup(first.Close)
		if err := runPhases(t, first, spec.Reconnaissance); err != nil || site.isIntact() {
			t.Fatalf("the profile was not changed: %v", err)
		}
		resumed := open(t, cfg, stored)
		if !resumed.NeedsCleanUp() {
			t.Fatal("the checkpoint has nothing to clean up")
		}
		resumed.CleanUp(t.Context())
		left := resumed.Coverage().Records.Left
		if isListed := len(left) == 1 && strings.Contains(left[0].Reason, "profile"); site.isIntact() == stuck || isListed != stuck {
			t.Errorf("stuck %t: the profile is %q, and left is %+v", stuck, site.values, left)
		}
	}
}

func TestAProfileThatCannotBeStoredIsNotChanged(t *testing.T) {
	site, cfg := startProfile(t, false)
	env := loopbackEnv()
	env.Save = func(context.Context) error { return errors.New("the store is down") }
	s := porttest.Must(Open(cfg, env, nil, Spent{}))
	t.Cleanup(s.Close)
	if _, err := s.Run(t.Context(), spec.Reconnaissance, time.Now().Add(time.Hour)); err != nil || !site.isIntact() {
		t.Errorf("the profile is %q: %v", site.values, err)
	}
}
