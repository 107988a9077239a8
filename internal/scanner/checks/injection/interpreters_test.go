//go:build !race

package injection_test

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/template"

	_ "modernc.org/sqlite"

	"assay/internal/platform/porttest"
)

// interpreter runs a text that holds the value of an input. Those that look people up know ada, whose id is 17.
type interpreter func(source string) (output string, err error)

const room = "Engine room"

func sqlite(t *testing.T) interpreter {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec(`CREATE TABLE people (id, name, room); INSERT INTO people VALUES (17, 'ada', 'Engine room'), (18, 'grace', 'Harbour')`)
	if err != nil {
		t.Fatal(err)
	}
	return func(source string) (string, error) {
		var rooms sql.NullString
		err := db.QueryRow("SELECT group_concat(room) FROM (SELECT room FROM people WHERE " + source + ")").Scan(&rooms)
		return rooms.String, err
	}
}

func installed(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed, so no check can be run against it", program)
	}
	return path
}

// shell runs each command line in a folder of its own, which holds only the list of people.
func shell(program string) func(*testing.T) interpreter {
	return func(t *testing.T) interpreter {
		path, folder := installed(t, program), t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "people"), []byte("17 ada Engine room\n18 grace Harbour office\n"), 0o400); err != nil {
			t.Fatal(err)
		}
		return func(source string) (string, error) {
			var complaint strings.Builder
			cmd := exec.CommandContext(t.Context(), path, "-c", source)
			cmd.Dir, cmd.Env, cmd.Stderr = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder}, &complaint
			output, _ := cmd.Output() // A search that finds nothing fails too, and does not complain.
			if complaint.Len() > 0 && len(output) == 0 {
				return "", errors.New(complaint.String())
			}
			return string(output), nil
		}
	}
}

// scripted keeps one process that reads a request from each line of its input.
func scripted(program, script, language string) func(*testing.T) interpreter {
	return func(t *testing.T) interpreter {
		path, folder := installed(t, program), t.TempDir()
		script := porttest.Must(filepath.Abs(filepath.Join("testdata", script)))
		var mu sync.Mutex
		var requests *json.Encoder
		var replies *json.Decoder
		start := func() {
			cmd := exec.CommandContext(t.Context(), path, script)
			cmd.Dir, cmd.Stderr = folder, os.Stderr
			requests, replies = json.NewEncoder(porttest.Must(cmd.StdinPipe())), json.NewDecoder(porttest.Must(cmd.StdoutPipe()))
			if err := cmd.Start(); err != nil {
				t.Error(err)
			}
			t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test has killed it.
		}
		start()
		return func(source string) (string, error) {
			mu.Lock()
			defer mu.Unlock()
			var reply struct {
				Output, Error string
				Ended         bool
			}
			if err := cmp.Or(requests.Encode(map[string]string{"language": language, "source": source}), replies.Decode(&reply)); err != nil {
				t.Errorf("%s ended at %q: %v", program, source, err)
			}
			if reply.Ended {
				start()
			}
			if reply.Error != "" {
				return "", errors.New(reply.Error)
			}
			return reply.Output, nil
		}
	}
}

func always(run interpreter) func(*testing.T) interpreter {
	return func(*testing.T) interpreter { return run }
}

func goTemplate(source string) (string, error) {
	var output strings.Builder
	parsed, err := template.New("").Parse(source)
	if err == nil {
		err = parsed.Execute(&output, nil)
	}
	return output.String(), err
}

func regularExpression(source string) (string, error) {
	pattern, err := regexp.Compile(source)
	if err != nil || !pattern.MatchString("ada") {
		return "", err
	}
	return room, nil
}

// searchEngine imitates the query syntax of a full-text search: words and phrases, with AND between them.
func searchEngine(source string) (string, error) {
	if strings.Count(source, `"`)%2 == 1 || regexp.MustCompile(`^\s*AND\b|\bAND\s+AND\b|\bAND\s*$`).MatchString(source) {
		return "", errors.New("cannot parse the query")
	}
	if strings.Trim(source, `"`) == "ada" {
		return room, nil
	}
	return "", nil
}

func files(name string) (string, error) {
	disk := map[string]string{"/srv/ada": "Ada works in the engine room.", "/etc/passwd": "root:x:0:0:root:/root:/bin/sh\n"}
	if content, exists := disk[path.Clean(name)]; exists {
		return content, nil
	}
	return "", fmt.Errorf("open %s: no such file", name)
}

var (
	ldapAssertion = regexp.MustCompile(`^\((\w+)=((?:[^()\\]|\\[0-9a-f]{2})*)\)`)
	ldapEscape    = regexp.MustCompile(`\\..`)
)

// directory imitates an LDAP server, by the grammar of RFC 4515.
func directory(source string) (string, error) {
	switch matches, rest, valid := ldapFilter(source); {
	case !valid || rest != "":
		return "", errors.New("ldap_search(): Bad search filter")
	case matches:
		return room, nil
	default:
		return "", nil
	}
}

func ldapFilter(text string) (matches bool, rest string, valid bool) {
	if m := ldapAssertion.FindStringSubmatch(text); m != nil {
		value := ldapEscape.ReplaceAllStringFunc(m[2], func(escape string) string {
			b, _ := hex.DecodeString(escape[1:]) // The assertion admits only hexadecimal.
			return string(b)
		})
		return m[2] == "*" || value == map[string]string{"uid": "ada", "id": "17"}[m[1]], text[len(m[0]):], true
	}
	negated := strings.HasPrefix(text, "(!")
	if !negated && !strings.HasPrefix(text, "(&") {
		return false, "", false
	}
	var parts []bool
	for text = text[2:]; !strings.HasPrefix(text, ")"); parts = append(parts, matches) {
		if matches, text, valid = ldapFilter(text); !valid {
			return false, "", false
		}
	}
	return slices.Contains(parts, false) == negated, text[1:], true
}
