//go:build unix

package awsrig

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"
)

// maxPayload is Lambda's limit on a synchronous event and on its answer.
const maxPayload = 6 << 20

// Answer is what an invocation came to. A failed one has Lambda's error document.
type Answer struct {
	Payload []byte
	Failed  bool
}

func failed(kind string, cause error) Answer {
	document, _ := json.Marshal(map[string]string{"errorType": kind, "errorMessage": cause.Error()})
	return Answer{Payload: document, Failed: true}
}

// Invocation is a call that a test may interfere with.
type Invocation struct {
	Function string
	Tenant   string
	Event    []byte
	// Env adds variables, and gives the call a process of its own.
	Env []string
	// Meanwhile runs beside the call.
	Meanwhile func(Running)
}

// pool names the sandboxes that may take the call.
func (i Invocation) pool() string { return i.Function + " " + i.Tenant }

// Running is an invocation under way.
type Running struct {
	// Signal reaches the function's process.
	Signal func(syscall.Signal) error
	// Abandon tells the caller that the call timed out, while the process lives on.
	Abandon func()
	// Wait returns the process's own answer.
	Wait func() Answer
}

type interference struct {
	marker []byte
	apply  func(*Invocation)
}

// lambdaService scales as Lambda does: a call takes an idle sandbox, or gets a new one.
type lambdaService struct {
	rig *Rig

	mu            sync.Mutex
	idle          map[string][]*sandbox
	all           []*sandbox
	closed        bool
	interferences []interference
}

// Interfere has apply see every later invocation whose event holds marker, one at a time.
func (r *Rig) Interfere(marker string, apply func(*Invocation)) {
	r.lambda.mu.Lock()
	defer r.lambda.mu.Unlock()
	r.lambda.interferences = append(r.lambda.interferences, interference{[]byte(marker), apply})
}

// Invoke runs a function, named by its logical id.
func (r *Rig) Invoke(function string, event []byte) Answer { return r.invokeFor("", function, event) }

func (r *Rig) invokeFor(tenant, function string, event []byte) Answer {
	if len(event) > maxPayload {
		return failed("RequestEntityTooLargeException", errors.New("the event is over 6 MB"))
	}
	call := Invocation{Function: function, Tenant: tenant, Event: event}
	box, err := r.lambda.acquire(&call)
	if err != nil {
		return failed("Lambda.ServiceException", err)
	}
	done, abandoned := make(chan struct{}), make(chan struct{})
	var answer Answer
	go func() {
		defer close(done)
		began := time.Now()
		answer = answerOf(box.invoke(r.ctx, call.Event))
		r.meter.invoked(function, r.Stack.Functions[function].Memory, time.Since(began))
		r.lambda.release(call.pool(), box, !answer.Failed && call.Env == nil)
	}()
	wait := func() Answer {
		<-done
		return answer
	}
	if call.Meanwhile != nil {
		go call.Meanwhile(Running{Signal: box.signal, Abandon: func() { close(abandoned) }, Wait: wait})
	}
	select {
	case <-done:
		return answer
	case <-abandoned:
		return failed("Sandbox.Timedout", errors.New("the task timed out"))
	}
}

// answerOf tells errors from results, which the emulator sends alike with status 200.
func answerOf(body []byte, err error) Answer {
	switch {
	case err != nil:
		return failed("Runtime.ExitError", err)
	case !json.Valid(body):
		return failed("Sandbox.Timedout", errors.New(string(body)))
	case len(body) > maxPayload:
		return failed("Function.ResponseSizeTooLarge", errors.New("the answer is over 6 MB"))
	}
	var document struct {
		Type string `json:"errorType"`
	}
	return Answer{Payload: body, Failed: json.Unmarshal(body, &document) == nil && document.Type != ""}
}

func (l *lambdaService) acquire(call *Invocation) (*sandbox, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errors.New("the rig is closing")
	}
	for _, each := range l.interferences {
		if bytes.Contains(call.Event, each.marker) {
			each.apply(call)
		}
	}
	if idle := l.idle[call.pool()]; len(idle) > 0 && call.Env == nil {
		l.idle[call.pool()] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}
	box, err := l.rig.startSandbox(call.Function, call.Env)
	if err == nil {
		l.all = append(l.all, box)
	}
	return box, err
}

func (l *lambdaService) release(pool string, box *sandbox, reusable bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reusable {
		l.idle[pool] = append(l.idle[pool], box)
	} else if !l.closed {
		l.all = slices.DeleteFunc(l.all, func(other *sandbox) bool { return other == box })
		box.close()
	}
}

func (l *lambdaService) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	for _, box := range l.all {
		box.close()
	}
}
