package upload

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// form is one field that takes a file, with what is known of where its files go.
type form struct {
	env check.Env
	// claim's Related are the pages that may link to the files.
	claim check.Claim
	// linked holds the addresses that were linked before the latest upload.
	linked map[string]bool

	// format is one that the form takes, and ordinary is a file of it.
	format   format
	ordinary upload
}

// upload is a file that was sent, and what became of it.
type upload struct {
	marks
	name string
	sent check.Exchange
	// served has no Reply unless the file was found. It was asked for at address, which may redirect, and which page links to.
	served        check.Exchange
	address, page string
	// elsewhere is set when it is served from an origin that is out of scope.
	elsewhere bool
}

func (u upload) isServed() bool { return u.served.Reply != nil }

func (u upload) isFound() bool { return u.isServed() || u.elsewhere }

func newForm(env check.Env, claim check.Claim) *form {
	claim.Related = claim.Related[:min(len(claim.Related), maxPages)]
	return &form{env: env, claim: claim, linked: map[string]bool{}}
}

// learn uploads ordinary files until one is found again, and notes in the claim what a replay needs to do so at once.
func (f *form) learn(ctx context.Context) error {
	if _, err := f.readPages(ctx, ""); err != nil {
		return err
	}
	recorded := max(0, slices.IndexFunc(formats, func(each format) bool { return each.extension == f.claim.Details[formatDetail] }))
	for _, f.format = range slices.Concat(formats[recorded:], formats[:recorded]) {
		marks := freshMarks(f.env)
		u, err := f.send(ctx, marks, f.format.file(marks.stem, marks.word))
		if err != nil {
			return err
		}
		if f.ordinary = u; u.isFound() {
			f.note(u)
			return nil
		}
	}
	return notServed
}

func (f *form) note(u upload) {
	f.claim.Baseline = check.BehaviourOf(u.sent.Reply)
	f.claim.Details = map[string]string{formatDetail: f.format.extension, folderDetail: cmp.Or(u.folder(), f.claim.Details[folderDetail])}
	f.claim.Related = slices.DeleteFunc(slices.Clone(f.claim.Related), func(page endpoint.Template) bool { return page.URL != u.page })
}

// folder gives the address of the folder in which the file is served under its own name, or "".
func (u upload) folder() string {
	at, err := url.Parse(u.address)
	if err != nil || !u.isServed() || path.Base(at.Path) != u.name {
		return ""
	}
	return at.ResolveReference(&url.URL{Path: "./"}).String()
}

// send uploads a file and looks for it, first at the likely addresses.
func (f *form) send(ctx context.Context, marks marks, file endpoint.File, likely ...string) (u upload, err error) {
	u = upload{marks: marks, name: file.Name[max(0, strings.Index(file.Name, marks.stem)):]}
	if u.sent, err = f.env.Send(ctx, f.claim.Template.WithFile(f.claim.Input, file)); err != nil {
		return u, err
	}
	if err := f.locate(ctx, &u, likely); err != nil {
		return u, err
	}
	if u.isFound() {
		f.env.User.Gate.NoteUploaded(u.address)
	}
	return u, nil
}

// attempt is that of a probe which has not shown the flaw.
func (f *form) attempt(u upload) check.Attempt {
	attempt := check.Attempt{Probe: u.sent}
	switch status := u.sent.Reply.Status; {
	case u.isFound() || status == f.ordinary.sent.Reply.Status:
	case status == http.StatusForbidden || status == http.StatusNotAcceptable || status >= http.StatusInternalServerError:
		attempt.Doubt = fmt.Sprintf("A file was answered with status %d and an ordinary one was not, as by a firewall or a crash, "+
			"so what the application makes of it is unknown.", status)
	}
	return attempt
}

// shown is the attempt of a probe that has. The evidence is a sentence.
func (f *form) shown(u upload, evidence string) check.Attempt {
	return check.Attempt{
		Shown: true, Probe: u.sent, Control: &f.ordinary.sent, Evidence: evidence, Detail: evidence,
		CurlLimit: "it only uploads the file, which was then at " + u.address,
	}
}
