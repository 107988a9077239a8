package acceptance_test

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/report"
	"assay/internal/domain/report/share"
	"assay/internal/transport/api/wire"
)

var downloadButton = regexp.MustCompile(`class="button" href="([^"]+)"`)

func TestAShareLinkHandsOverUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	path := "/reports/" + user.Report(report.Request{ScanID: scanOfASmallSite(user), Format: report.JSON}).ID
	link := harness.Data[wire.ShareLink](user.Do("POST "+path+"/share", share.Request{ExpiresIn: "2 days", PasswordProtected: true}).Is(201))
	visitor := harness.User{T: t, URL: link.ShareURL, HTTP: user.HTTP}
	post := func(password string) harness.Reply {
		return visitor.Do("POST ", url.Values{"password": {password}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	if downloadButton.Match(visitor.Get("").Is(200).Body) || downloadButton.Match(post("wrong").Is(403).Body) {
		t.Error("the file is offered without the password")
	}
	button := downloadButton.FindSubmatch(post(link.Password).Is(200).Body)
	if button == nil || !bytes.Equal(fetchSigned(t, html.UnescapeString(string(button[1]))), user.Get(path+"/download").Body) {
		t.Errorf("the page does not lead to the file: %s", button)
	}

	listed := harness.Data[[]wire.ShareLink](user.Get(path + "/share"))
	if len(listed) != 1 || listed[0].ID != link.ID || !listed[0].PasswordProtected || listed[0].Password != "" || listed[0].ShareURL != "" {
		t.Errorf("the list is %+v", listed)
	}
	user.Do("DELETE "+path+"/share/"+link.ID, nil).Is(200)
	post(link.Password).Is(404)
	if left := user.Get(path + "/share").Pagination.Total; left != 0 {
		t.Errorf("%d links are left", left)
	}
}
