package chromium

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Variable names the environment variable that holds a browser's path, or "off".
const Variable = "ASSAY_BROWSER"

var programNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "microsoft-edge", "msedge",
}

// Find gives the path of the browser to use, or "" when there is none or it is
// switched off. It fails only when Variable names something that is no program.
func Find(getenv func(string) string) (string, error) {
	given := strings.TrimSpace(getenv(Variable))
	if strings.EqualFold(given, "off") {
		return "", nil
	}
	if given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which is not a program: give the path of Chromium or Chrome, or off", Variable, given)
		}
		return path, nil
	}
	for _, candidate := range append(onPath(getenv("PATH")), usualPlaces(runtime.GOOS, getenv)...) {
		if path, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(candidate) {
			return path, nil
		}
	}
	return "", nil
}

func onPath(list string) []string {
	var candidates []string
	for _, name := range programNames {
		for _, dir := range filepath.SplitList(list) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	return candidates
}

func usualPlaces(system string, getenv func(string) string) []string {
	var places []string
	switch system {
	case "darwin":
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			for _, root := range []string{"/", getenv("HOME")} {
				places = append(places, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
				places = append(places, filepath.Join(getenv(root), program))
			}
		}
	default:
		places = []string{"/usr/bin/chromium", "/usr/bin/chromium-browser", "/opt/google/chrome/chrome", "/snap/bin/chromium"}
	}
	return places
}
