package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

const startTimeout = 45 * time.Second

var (
	errClosed    = errors.New("it has been closed")
	errSlowStart = errors.New("it did not answer in time")
)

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

// lambdaFlags are for a system that has no namespaces to build a sandbox or a zygote from. Chromium
// starts a GPU process even with the GPU off, and ends itself if that keeps failing, as it can there.
var lambdaFlags = []string{"no-sandbox", "no-zygote", "in-process-gpu"}

func onLambda() bool { return os.Getenv("AWS_LAMBDA_FUNCTION_NAME") != "" }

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

// launch is how to start a process.
type launch struct {
	path string
	// display is the environment of the user on whose display a window opens. It is nil for a headless process.
	display func(string) string
	// unsandboxed is told why a process has no sandbox. It may be nil.
	unsandboxed func(reason string)
}

// start never runs Chromium as root. Where the system has no sandbox to give, it runs Chromium without one
// only if that keeps it from Assay's data: as another user, or in a Lambda function of its own.
func (l launch) start(ctx context.Context) (*process, error) {
	user := browserUser()
	if onLambda() {
		return l.startAs(ctx, user, lambdaFlags)
	}
	p, err := l.startAs(ctx, user, nil)
	if err == nil || user == nil || ctx.Err() != nil || errors.Is(err, errSlowStart) {
		return p, err
	}
	p, againErr := l.startAs(ctx, user, []string{"no-sandbox"})
	if againErr != nil {
		return nil, fmt.Errorf("%w. Since Assay is root, it runs the browser as the user %s, who must be able to run it", againErr, user.name)
	}
	if l.unsandboxed != nil {
		l.unsandboxed(err.Error())
	}
	return p, nil
}

func (l launch) startAs(ctx context.Context, user *account, moreFlags []string) (*process, error) {
	home, remove, err := makeHome(user)
	if err != nil {
		return nil, err
	}
	options := allocatorOptions(l.path, home, slices.Concat(flags, moreFlags))
	if user != nil {
		options = append(options, user.options(home)...)
	}
	if l.display != nil {
		options = append(options, windowOptions(l.display, home, user)...)
	}
	// Only now, since root must not write where another user can plant a link.
	if user != nil {
		if err := errors.Join(user.own(home), os.Chmod(filepath.Dir(home), 0o711)); err != nil {
			remove()
			return nil, err
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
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
		p.stop()
		return nil, fmt.Errorf("%s: %w", l.path, errSlowStart)
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("%s: %.600s", l.path, err.Error())
	}
	p.browser = chromedp.FromContext(root).Browser
	return p, nil
}

func allocatorOptions(path, home string, flags []string) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.NoInheritEnv,
		// Unless it is told, chromedp turns the sandbox off when its own process is root.
		chromedp.Flag("no-sandbox", false),
		chromedp.Env("HOME="+home, "TMPDIR="+home, "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"),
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
	return options
}

func (p *process) alive() bool { return p.ctx.Err() == nil }
