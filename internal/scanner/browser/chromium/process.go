package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

const startTimeout = 45 * time.Second

var errClosed = errors.New("it has been closed")

// flags leave Chromium no way to the network but a job's proxy, and nothing of its own to do.
var flags = []string{
	"headless", "no-first-run", "no-default-browser-check", "enable-automation", "mute-audio", "window-size=1366,900",
	"password-store=basic", "use-mock-keychain", "disable-dev-shm-usage", "disable-gpu", "disable-software-rasterizer",

	// Outside a job's context the proxy is a name that cannot be resolved, like every other.
	"proxy-server=http://nowhere.invalid", "proxy-bypass-list=<-loopback>", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	"disable-quic", "dns-prefetch-disable", "no-pings",
	"webrtc-ip-handling-policy=disable_non_proxied_udp", "force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	// Every TLS connection ends at the proxy.
	"ignore-certificate-errors",

	"disable-background-networking", "disable-breakpad", "disable-crash-reporter", "disable-client-side-phishing-detection",
	"disable-component-update", "disable-component-extensions-with-background-pages", "disable-default-apps",
	"disable-domain-reliability", "disable-extensions", "disable-field-trial-config", "disable-notifications",
	"disable-search-engine-choice-screen", "disable-sync", "metrics-recording-only",
	"component-updater=url-source=http://nowhere.invalid",
	"disable-features=" + strings.Join([]string{
		"AutofillServerCommunication", "BackForwardCache", "CertificateTransparencyComponentUpdater", "DialMediaRouteProvider",
		"HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "MediaRouter", "NetworkErrorLogging", "NetworkTimeServiceQuerying",
		"OptimizationHints", "Prerender2", "Reporting", "Translate", "WebRtcHideLocalIpsWithMdns",
		// Each window would start a process for these.
		"SpareRendererForSitePerProcess", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI",
		"IsolateSandboxedIframes",
	}, ","),

	// All frames of a job then share its hooks. Jobs never share a renderer.
	"disable-site-isolation-trials", "block-new-web-contents",
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding", "disable-hang-monitor",
	"force-prefers-reduced-motion", "js-flags=--max-old-space-size=512",
}

// inheritedVariables is all that the process learns of the environment, which may hold credentials.
var inheritedVariables = []string{
	"PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_PATH", "FONTCONFIG_FILE", "CHROME_DEVEL_SANDBOX",
	"SystemRoot", "SystemDrive", "USERPROFILE", "LOCALAPPDATA", "TEMP", "TMP",
}

// process is one running Chromium. It is driven over a pipe, so it has no
// debugging port, and exits when its parent does.
type process struct {
	// ctx is the chromedp context, which ends with the process.
	ctx     context.Context
	browser *chromedp.Browser
	// stop kills the process and removes its files.
	stop func()
}

func startProcess(ctx context.Context, path string, more ...chromedp.ExecAllocatorOption) (*process, error) {
	dir, remove, err := makeTempDir()
	if err != nil {
		return nil, err
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(allocatorOptions(path, dir), more...)...)
	silent := func(string, ...any) {}
	root, cancel := chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent))
	p := &process{ctx: root, stop: sync.OnceFunc(func() {
		release()
		cancel()
		remove()
	})}

	starting, started := context.WithTimeout(ctx, startTimeout)
	defer started()
	keep := context.AfterFunc(starting, p.stop)
	_, err = chromedp.Targets(root)
	if !keep() {
		err = errors.New("it did not answer in time")
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("%s: %.600s", path, err.Error())
	}
	p.browser = chromedp.FromContext(root).Browser
	return p, nil
}

func allocatorOptions(path, dir string) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.NoInheritEnv,
		chromedp.Env("HOME="+dir, "TMPDIR="+dir, "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"),
	}
	for _, name := range inheritedVariables {
		if value, set := os.LookupEnv(name); set {
			options = append(options, chromedp.Env(name+"="+value))
		}
	}
	for _, flag := range flags {
		if name, value, valued := strings.Cut(flag, "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	// The sandbox refuses to run as root, and Lambda has no namespaces to build it from.
	if os.Getuid() == 0 || os.Getenv("AWS_LAMBDA_FUNCTION_NAME") != "" {
		options = append(options, chromedp.NoSandbox, chromedp.Flag("no-zygote", os.Getenv("AWS_LAMBDA_FUNCTION_NAME") != ""))
	}
	return options
}

func (p *process) alive() bool { return p.ctx.Err() == nil }
