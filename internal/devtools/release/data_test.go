package release

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// The recorded folders were filled with these. Like the folders' keys, they guard nothing.
const firewallPass, webhookSecret = "a-made-up-pass", "a-made-up-webhook-secret"

var leaks = harness.Leaks{Echo: []string{"a"}, Framed: []string{"b"}}

// replies holds, by path, the data of an envelope or the whole of a file.
type replies map[string]json.RawMessage

// folderNotes is what a test must know of a recorded data folder.
type folderNotes struct {
	WrittenAt                time.Time
	AccountID, Key, Email    string
	SharePath, SharePassword string
	// Site and Receiver are where those were, and EventID is what the receiver has yet to take.
	Site, Receiver, EventID string
	// Finding is one of the site's, which has so many Findings.
	Finding    string
	Findings   int
	Unfinished []string
	Replies    replies
}

func (n folderNotes) open(t *testing.T, dir string, clock func() time.Time) (*harness.Local, harness.User) {
	local := harness.OpenLocal(t, func(config *local.Config) {
		harness.AllowEgress(config)
		config.Dir, config.Clock = dir, clock
	})
	return local, harness.User{T: t, URL: local.URL, AccountID: n.AccountID, Key: n.Key, HTTP: harness.HTTPClient(t)}
}

// read asks for each of the paths in Replies, with time standing still and no job running.
func (n folderNotes) read(t *testing.T, dir string) replies {
	local, user := n.open(t, dir, func() time.Time { return n.WrittenAt })
	read := replies{}
	for path := range n.Replies {
		reply := user.Get(path).Is(200)
		if reply.Success {
			reply.Body = reply.Data
		}
		read[path] = []byte(strings.ReplaceAll(string(reply.Body), local.Base(), ""))
	}
	return read
}

// losses lists what of one JSON value another lacks. The other may have more members.
func losses(at string, was, is json.RawMessage) (lost []string) {
	var wasMembers, isMembers map[string]json.RawMessage
	var wasItems, isItems []json.RawMessage
	switch {
	case strings.HasSuffix(at, ".presigned_url"), strings.HasSuffix(at, ".tool"), strings.HasSuffix(at, ".version"): // these are not stored
	case json.Unmarshal(was, &wasMembers) == nil && json.Unmarshal(is, &isMembers) == nil && wasMembers != nil:
		for name, member := range wasMembers {
			lost = append(lost, losses(at+"."+name, member, isMembers[name])...)
		}
	case json.Unmarshal(was, &wasItems) == nil && json.Unmarshal(is, &isItems) == nil && len(wasItems) == len(isItems):
		for i := range wasItems {
			lost = append(lost, losses(fmt.Sprint(at, "[", i, "]"), wasItems[i], isItems[i])...)
		}
	case string(porttest.Must(json.Marshal(was))) != string(porttest.Must(json.Marshal(is))):
		lost = append(lost, fmt.Sprintf("%s was %.200s, and is %.200s", at, was, is))
	}
	return lost
}

func unpack(t *testing.T, dir string) (folderNotes, string) {
	archive, data := porttest.Must(zip.OpenReader(filepath.Join(dir, "data.zip"))), t.TempDir()
	porttest.OK(t, os.CopyFS(data, archive))
	porttest.OK(t, archive.Close())
	return readJSON[folderNotes](t, filepath.Join(dir, "data.json")), data
}

func TestAnEarlierDataFolderReadsAsItDid(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		notes, data := unpack(t, dir)
		for path, is := range notes.read(t, data) {
			for _, lost := range losses(path, notes.Replies[path], is) {
				t.Error(lost)
			}
		}
	})
}

func TestAnEarlierScanDoesNotClaimToHaveLeftNothing(t *testing.T) {
	t.Parallel()
	notes, data := unpack(t, filepath.Join("testdata", "0.1.0"))
	_, user := notes.open(t, data, func() time.Time { return notes.WrittenAt })
	at := "/scans/" + user.Finding(notes.Finding).ScanID
	coverage, log := harness.Data[wire.Coverage](user.Get(at+"/coverage")), user.Get(at+"/requests").Is(200).Body
	if coverage.Records != nil || !strings.Contains(coverage.WriteSummary, "began on a version") ||
		!strings.Contains(string(log), "kept no log") {
		t.Errorf("its coverage says %q, and its log %s", coverage.WriteSummary, log)
	}
}

func TestAnEarlierScanSaysThatItKeptNoLedger(t *testing.T) {
	t.Parallel()
	const said = "kept no ledger"
	notes, data := unpack(t, filepath.Join("testdata", "0.1.0"))
	local, user := notes.open(t, data, func() time.Time { return notes.WrittenAt })
	at := "/scans/" + user.Finding(notes.Finding).ScanID
	if coverage := harness.Data[wire.Coverage](user.Get(at + "/coverage")); coverage.Inputs != nil ||
		!strings.Contains(coverage.InputSummary, said) {
		t.Errorf("its coverage has %+v", coverage.Extent)
	}
	if reply := user.Get(at + "/inputs").Is(http.StatusBadRequest); !strings.Contains(string(reply.Body), said) {
		t.Errorf("its inputs are %s", reply.Body)
	}
	browser := dashboardtest.NewClient(t, local.Base(), dashboardtest.SignUp(t, local.Operator, notes.AccountID, "reader@example.test"))
	for _, address := range []string{at, at + "/coverage", at + "/inputs"} {
		if page := browser.Get(address); page.Status != http.StatusOK || !strings.Contains(page.Body, said) ||
			strings.Contains(page.Body, "0 of 0") {
			t.Errorf("%s answered %d: %s", address, page.Status, page.Body)
		}
	}
}

func TestAnEarlierDataFoldersSecretsOpenAndItsWorkGoesOn(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		notes, data := unpack(t, dir)
		behind := time.Since(notes.WrittenAt) - time.Hour
		local, user := notes.open(t, data, func() time.Time { return time.Now().Add(-behind) })
		receiver, hostOf := harness.NewReceiver(t, nil), func(address string) string { return strings.TrimPrefix(address, "http://") }
		local.World.Route(hostOf(notes.Site), hostOf(harness.NewLeakySite(t, leaks).URL))
		local.World.Route(hostOf(notes.Receiver), hostOf(receiver.URL))
		porttest.OK(t, local.Home.Start(t.Context()))

		for _, id := range notes.Unfinished {
			if status := user.Await(id, scan.Completed); !status.Complete || len(user.Findings(id)) != notes.Findings {
				t.Errorf("an unfinished scan ended as %+v", status)
			}
		}
		got := receiver.Await(1)[0]
		if err := porttest.Must(standardwebhooks.NewWebhookRaw([]byte(webhookSecret))).VerifyIgnoringTimestamp(got.Body,
			got.Header); err != nil || got.ID != notes.EventID {
			t.Errorf("the webhook got %s: %v", got.ID, err)
		}
		user.Do("POST /findings/"+notes.Finding+"/retest", nil).Is(200)
		var retested wire.FindingDetail
		harness.Eventually(t, "the proof is replayed", func() bool { retested = user.Finding(notes.Finding); return retested.LastRetest != nil })
		if retested.LastRetest.Result != outcome.Vulnerable {
			t.Errorf("the retest gave %+v", retested.LastRetest)
		}
		browser := dashboardtest.NewClient(t, local.Base(), "")
		browser.Post("/sign-in", url.Values{"email": {notes.Email}, "password": {dashboardtest.Password}})
		if signedIn, shared := browser.Get("/scans"), browser.Post(notes.SharePath,
			url.Values{"password": {notes.SharePassword}}); signedIn.Status != http.StatusOK || shared.Status != http.StatusOK {
			t.Errorf("the dashboard answered %d, and the share link %d", signedIn.Status, shared.Status)
		}
	})
}

func TestEarlierGrantsWorkAndAreShownForReview(t *testing.T) {
	t.Parallel()
	notes, data := unpack(t, filepath.Join("testdata", "0.1.0"))
	local, key := notes.open(t, data, func() time.Time { return notes.WrittenAt })
	list := func(query string) []wire.Grant { return harness.Data[[]wire.Grant](key.Get("/grants?" + query)) }
	for _, kind := range []string{"key", "webhook", "share_link", "schedule", "tracker", "slack"} {
		if all := list("kind=" + kind); len(all) == 0 || len(list("status=unreviewed&kind="+kind)) != len(all) {
			t.Errorf("those of the kind %s are %+v", kind, all)
		}
	}

	// Of a maker it kept the name, which is enough to notice a removal.
	owner := dashboardtest.NewClient(t, local.Base(), dashboardtest.SignUp(t, local.Operator, notes.AccountID, "new@example.test"))
	for _, user := range harness.Data[[]wire.User](key.Get("/users")) {
		if user.Email == notes.Email {
			owner.Post("/settings/users/"+user.ID+"/remove", nil)
		}
	}
	if waiting := list("status=waiting"); len(waiting) != 1 || waiting[0].Kind != "slack" {
		t.Errorf("after its installer has left, these wait: %+v", waiting)
	}
	page := owner.Get("/settings/grants").Body
	asksForReview := func() bool { return strings.Contains(owner.Get("/").Body, "Review the grants") }
	if !asksForReview() {
		t.Error("the overview asks for no review")
	}
	for _, grant := range list("") {
		adopt := "/settings/grants/" + grant.ID + "/adopt"
		if !strings.Contains(page, adopt) || owner.Post(adopt, nil).Status != http.StatusSeeOther {
			t.Errorf("the page does not offer to adopt %+v", grant)
		}
	}
	if len(list("status=active")) != len(list("")) || asksForReview() {
		t.Errorf("after their adoption they are %+v", list(""))
	}
	key.Do("POST /users", `{"email": "ada@example.test"}`).Is(http.StatusCreated)
}
