//go:build unix

package matrix

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"text/template"
)

// job is one text for an engine. Value is set for a sound twin, whose engine then gets it apart from the text.
type job struct {
	Engine string  `json:"engine"`
	Source string  `json:"source"`
	Value  *string `json:"value"`
}

// result is what came of a job. Damage is set when it changed a record that the working value does not.
type result struct {
	Output, Error string
	Damage        bool
	// Ended is set when the worker takes no further job.
	Ended bool
}

const htmlEngine = "html"

// isDirect reports whether an engine's output is the reply itself.
func isDirect(engine string) bool {
	return slices.Contains([]string{htmlEngine, "location", "refresh", "meta-refresh"}, engine)
}

// workerCommands are by the engines that each runs.
var workerCommands = []struct{ command, engines []string }{
	{[]string{"python3", "worker.py"},
		[]string{"python", "python-statements", "jinja", "mako", "tornado", "lxml-xpath", "lxml", "lxml-xinclude", "python-file"}},
	{[]string{"node", "worker.js"}, []string{"node", "ejs", "node-file", "scripts", "host"}},
	{[]string{"php", "worker.php"},
		[]string{"sqlite", "postgres", "mariadb", "php", "twig", "smarty", "php-xpath", "ldap", "php-xml", "php-file", "php-include"}},
}

// Engines runs jobs in real interpreters.
type Engines struct {
	scratch *scratch

	mu sync.Mutex
	// idle workers are by their program. A job that finds none starts another, so that a delay holds up no other job.
	idle map[string][]*worker
}

// Start starts the servers that the engines need, for as long as ctx lasts. Its error is ErrNotInstalled if a program is missing.
func Start(ctx context.Context) (*Engines, error) {
	s, err := newScratch(ctx)
	if err != nil {
		return nil, err
	}
	e := &Engines{scratch: s, idle: map[string][]*worker{}}
	if err := e.startServers(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Close ends every process, and removes the scratch folder.
func (e *Engines) Close() error { return e.scratch.close() }

func (e *Engines) run(ctx context.Context, j job) (result, error) {
	switch {
	case j.Engine == "sh" || j.Engine == "bash":
		return e.runShell(j)
	case j.Engine == "go-template":
		return render(j, func(out io.Writer, value string) error {
			parsed, err := template.New("").Parse(j.Source)
			if err != nil {
				return err
			}
			return parsed.Execute(out, map[string]string{"secret": secret, "value": value})
		}), nil
	case j.Engine == htmlEngine && j.Value != nil:
		return render(j, func(out io.Writer, value string) error {
			return htmltemplate.Must(htmltemplate.New("").Parse(j.Source)).Execute(out, value)
		}), nil
	case isDirect(j.Engine):
		return result{Output: j.Source}, nil
	}
	for _, w := range workerCommands {
		if slices.Contains(w.engines, j.Engine) {
			return e.runInWorker(w.command, j)
		}
	}
	return result{}, cmp.Or(ctx.Err(), fmt.Errorf("no engine is named %q", j.Engine))
}

func render(j job, execute func(out io.Writer, value string) error) result {
	var out strings.Builder
	if err := execute(&out, *cmp.Or(j.Value, new(""))); err != nil {
		return result{Error: err.Error()}
	}
	return result{Output: out.String()}
}

func (e *Engines) runShell(j job) (result, error) {
	argument := *cmp.Or(j.Value, new(""))
	if strings.Contains(j.Source+argument, "\x00") {
		return result{Error: "A command cannot hold a NUL."}, nil
	}
	var complaint strings.Builder
	cmd := e.scratch.command(j.Engine, "-c", j.Source, j.Engine, argument)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		err = nil // A search that finds nothing fails too.
	}
	return result{Output: string(output), Error: complaint.String()}, err
}

type worker struct {
	jobs    *json.Encoder
	results *json.Decoder
}

func (e *Engines) runInWorker(command []string, j job) (r result, _ error) {
	w, err := e.takeWorker(command)
	if err != nil {
		return r, err
	}
	if err := cmp.Or(w.jobs.Encode(j), w.results.Decode(&r)); err != nil {
		return r, fmt.Errorf("%s ended at %q: %w", command[0], j.Source, err)
	}
	if !r.Ended {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.idle[command[0]] = append(e.idle[command[0]], w)
	}
	return r, nil
}

func (e *Engines) takeWorker(command []string) (*worker, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if idle := e.idle[command[0]]; len(idle) > 0 {
		e.idle[command[0]] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}
	in, out, err := e.scratch.startPiped(command...)
	return &worker{json.NewEncoder(in), json.NewDecoder(out)}, err
}
