package chromium

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"assay/internal/scanner/gate/session"

	"assay/internal/scanner/browser"
)

// The limit of each list in a result, as bytes of JSON.
const (
	maxPagesBytes    = 2_400_000
	maxRequestsBytes = 800_000
	maxStorageBytes  = 300_000
	maxSocketsBytes  = 200_000
	maxOtherBytes    = 200_000

	maxLibraries = 50
	maxSockets   = 20
	maxSeen      = 200_000
)

// recorder gathers a job's result from the tab and the proxy. It drops repeats, and what exceeds a limit.
type recorder struct {
	mu     sync.Mutex
	result browser.Result
	seed   maphash.Seed
	seen   map[uint64]bool
	// These count the bytes used.
	pages, requests, messages, rest int
}

func newRecorder() *recorder {
	return &recorder{seed: maphash.MakeSeed(), seen: map[uint64]bool{}, result: browser.Result{Libraries: map[string]string{}}}
}

// keep appends an item that is new and fits.
func keep[T any](r *recorder, list *[]T, item T, used *int, limit int) {
	encoded, err := json.Marshal(item)
	sum := maphash.Bytes(r.seed, encoded)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || r.seen[sum] || len(r.seen) >= maxSeen {
		return
	}
	if r.seen[sum] = true; *used+len(encoded) < limit {
		*used += len(encoded) + len(",")
		*list = append(*list, item)
	}
}

// count grows with each new thing that is seen, whether it fits or not.
func (r *recorder) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.seen)
}

func (r *recorder) addPage(page browser.Page) {
	if !isWeb(page.URL) {
		return
	}
	// One document may take half the limit. JSON spends six bytes on an angle bracket.
	for encodedSize(page.HTML) > maxPagesBytes/2 {
		page.HTML = page.HTML[:len(page.HTML)*3/4]
	}
	keep(r, &r.result.Pages, page, &r.pages, maxPagesBytes)
}

func encodedSize(text string) int {
	encoded, _ := json.Marshal(text) // Any string can be encoded.
	return len(encoded)
}

func (r *recorder) addRequest(request browser.Request) {
	limit := maxRequestsBytes
	if request.Purpose == browser.Asset {
		// A gallery must not crowd out the calls that follow it.
		limit /= 4
	}
	keep(r, &r.result.Requests, request, &r.requests, limit)
}

func (r *recorder) addRoute(address string) {
	if isWeb(address) {
		keep(r, &r.result.Routes, address, &r.rest, maxOtherBytes)
	}
}

func (r *recorder) addListener(listener browser.Listener) {
	keep(r, &r.result.Listeners, listener, &r.rest, maxOtherBytes/2)
}

// addTrace shares the limit of pages, of which a probe records none. A trace that does not fit counts as not loaded.
func (r *recorder) addTrace(trace browser.Trace) {
	encoded, _ := json.Marshal(trace) // It holds only strings and flags.
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pages += len(encoded); r.pages >= maxPagesBytes {
		trace = browser.Trace{}
	}
	r.result.Traces = append(r.result.Traces, trace)
}

func (r *recorder) addControl(id uint64) { keep(r, &r.result.Controls, id, &r.rest, maxOtherBytes) }

func (r *recorder) addCookie(cookie browser.ScriptCookie) {
	keep(r, &r.result.Cookies, cookie, &r.rest, maxOtherBytes/2)
}

func (r *recorder) addSocket(socket browser.Socket) {
	r.mu.Lock()
	full := len(r.result.Sockets) >= maxSockets
	r.mu.Unlock()
	if !full {
		keep(r, &r.result.Sockets, socket, &r.messages, maxSocketsBytes)
	}
}

// setStorage replaces what an origin was seen to hold.
func (r *recorder) setStorage(origin string, entries []session.Stored) {
	r.mu.Lock()
	defer r.mu.Unlock()
	others := slices.DeleteFunc(r.result.Storage, func(s session.Stored) bool { return s.Origin == origin })
	r.result.Storage = nil
	used := 0
	for _, entry := range slices.Concat(entries, others) {
		encoded, _ := json.Marshal(entry) // It holds only strings and a flag.
		if used+len(encoded) < maxStorageBytes {
			used += len(encoded) + len(",")
			r.result.Storage = append(r.result.Storage, entry)
		}
	}
}

func (r *recorder) addLibraries(versions map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, version := range versions {
		if len(r.result.Libraries) < maxLibraries && len(name)+len(version) < 100 && r.result.Libraries[name] == "" {
			r.result.Libraries[name] = version
		}
	}
}

func (r *recorder) setSignedIn() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.SignedIn = true
}

// finish gives a result that late events cannot change.
func (r *recorder) finish() browser.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	result := r.result
	r.result = browser.Result{Libraries: maps.Clone(result.Libraries)}
	return result
}
