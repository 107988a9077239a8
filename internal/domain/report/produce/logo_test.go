package produce_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/report"
	"assay/internal/domain/report/produce"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/checks"
)

func picture(bounds image.Rectangle) image.Image {
	p := image.NewNRGBA(bounds)
	draw.Draw(p, bounds.Inset(bounds.Dy()/8), image.NewUniform(color.NRGBA{R: 200, G: 30, B: 90, A: 255}), image.Point{}, draw.Src)
	return p
}

func encoded(t *testing.T, bounds image.Rectangle) []byte {
	t.Helper()
	var file bytes.Buffer
	porttest.OK(t, png.Encode(&file, picture(bounds)))
	return file.Bytes()
}

// claiming gives a small PNG whose header says that it is enormous.
func claiming(t *testing.T, side uint32) []byte {
	t.Helper()
	file := encoded(t, image.Rect(0, 0, 8, 8))
	binary.BigEndian.PutUint32(file[16:], side)
	binary.BigEndian.PutUint32(file[20:], side)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestAReportCompletesWhateverItsLogo(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var wide bytes.Buffer
	porttest.OK(t, jpeg.Encode(&wide, picture(image.Rect(0, 0, 1600, 40)), nil))
	good := encoded(t, image.Rect(0, 0, 120, 60))
	files := map[string][]byte{
		"/good.png": good, "/wide.jpg": wide.Bytes(), "/cut.png": good[:len(good)/2],
		"/page.png": []byte("<html>Log in</html>"), "/empty.png": {},
		"/logo.svg": []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), "/heavy.png": make([]byte, 6<<20), "/bomb.png": claiming(t, 60_000),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if file, known := files[r.URL.Path]; known {
			_, _ = w.Write(file)
		} else if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	local := harness.StartLocal(t, nil)
	user := local.NewUser()
	order := report.Order{AccountID: user.AccountID, ScanID: user.Scan(harness.FastScan(harness.Site(t, bookshop.Options{Sound: true}))),
		Template: report.Executive}
	producer := produce.Producer{Findings: local.Operator.Findings, Controls: checks.All().Controls, Guard: netguard.Guard{
		Network: local.World.Network(), Public: netguard.AnyPublic,
		Rules: porttest.Must(netguard.ParseRules([]string{server.Listener.Addr().String()})),
	}}
	signs := map[report.Format]string{report.PDF: "/Subtype /Image", report.HTML: "data:image/png", report.DOCX: "word/media/logo.png"}
	for path, warning := range map[string]string{
		"/good.png": "", "/wide.jpg": "", "/?to=/good.png": "", "/missing.png": "status 404", "/heavy.png": "larger than 5 MB",
		"/bomb.png": "million pixels",
		"/cut.png":  "not a PNG", "/page.png": "not a PNG", "/empty.png": "not a PNG", "/logo.svg": "not a PNG",
		// The test's network only pretends to have this address.
		"/?to=http://169.254.169.254/logo.png": "not a public one",
	} {
		for format, sign := range signs {
			order.Format, order.Branding.LogoURL = format, server.URL+path
			product, err := producer.Produce(t.Context(), order)
			warnings := strings.Join(product.Warnings, " ")
			if err != nil || bytes.Contains(product.Content, []byte(sign)) != (warning == "") ||
				(warnings == "") != (warning == "") || !strings.Contains(warnings, warning) {
				t.Errorf("%s as %s gave %v and the warnings %q, want %q", path, format, err, warnings, warning)
			}
		}
	}
}
