package chromium

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"assay/internal/scanner/browser"
)

// The room that each list has in a result, as bytes of JSON.
const (
	roomForPages    = 2_400_000
	roomForRequests = 800_000
	roomForStorage  = 300_000
	roomForMessages = 200_000
	roomForTheRest  = 200_000

	maxLibraries = 50
	maxSockets   = 20
)

// record gathers a job's result from the tab and the proxy. It drops repeats, and what has no room.
type record struct {
	mu     sync.Mutex
	result browser.Result
	seed   maphash.Seed
	seen   map[uint64]bool
	// These count the bytes used.
	pages, requests, messages, rest int
}

func newRecord() *record {
	return &record{seed: maphash.MakeSeed(), seen: map[uint64]bool{}, result: browser.Result{Libraries: map[string]string{}}}
}

// keep appends an item that is new and fits.
func keep[T any](r *record, list *[]T, item T, used *int, room int) {
	encoded, err := json.Marshal(item)
	sum := maphash.Bytes(r.seed, encoded)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil && !r.seen[sum] && *used+len(encoded) < room {
		r.seen[sum] = true
		*used += len(encoded) + len(",")
		*list = append(*list, item)
	}
}

func (r *record) addPage(page browser.Page) {
	if !isWeb(page.URL) {
		return
	}
	// One document may take half the room. JSON spends six bytes on an angle bracket.
	for encodedSize(page.HTML) > roomForPages/2 {
		page.HTML = page.HTML[:len(page.HTML)*3/4]
	}
	keep(r, &r.result.Pages, page, &r.pages, roomForPages)
}

func encodedSize(text string) int {
	encoded, _ := json.Marshal(text) // Any string can be encoded.
	return len(encoded)
}

func (r *record) addRequest(request browser.Request) {
	room := roomForRequests
	if request.Purpose == browser.Asset {
		// A gallery must not crowd out the calls that follow it.
		room /= 4
	}
	keep(r, &r.result.Requests, request, &r.requests, room)
}

func (r *record) addRoute(address string) {
	if isWeb(address) {
		keep(r, &r.result.Routes, address, &r.rest, roomForTheRest)
	}
}

func (r *record) addListener(listener browser.Listener) {
	keep(r, &r.result.Listeners, listener, &r.rest, roomForTheRest/2)
}

// addTrace shares the room of pages, of which a probe records none. A trace that does not fit counts as not loaded.
func (r *record) addTrace(trace browser.Trace) {
	encoded, _ := json.Marshal(trace) // It holds only strings and flags.
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pages += len(encoded); r.pages >= roomForPages {
		trace = browser.Trace{}
	}
	r.result.Traces = append(r.result.Traces, trace)
}

func (r *record) addControl(id uint64) { keep(r, &r.result.Controls, id, &r.rest, roomForTheRest) }

func (r *record) addSocket(socket browser.Socket) {
	r.mu.Lock()
	full := len(r.result.Sockets) >= maxSockets
	r.mu.Unlock()
	if !full {
		keep(r, &r.result.Sockets, socket, &r.messages, roomForMessages)
	}
}

// setStorage replaces what an origin was seen to hold.
func (r *record) setStorage(origin string, entries []browser.Stored) {
	r.mu.Lock()
	defer r.mu.Unlock()
	others := slices.DeleteFunc(r.result.Storage, func(s browser.Stored) bool { return s.Origin == origin })
	r.result.Storage = nil
	used := 0
	for _, entry := range slices.Concat(entries, others) {
		encoded, _ := json.Marshal(entry) // It holds only strings and a flag.
		if used+len(encoded) < roomForStorage {
			used += len(encoded) + len(",")
			r.result.Storage = append(r.result.Storage, entry)
		}
	}
}

func (r *record) addLibraries(versions map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, version := range versions {
		if len(r.result.Libraries) < maxLibraries && len(name)+len(version) < 100 && r.result.Libraries[name] == "" {
			r.result.Libraries[name] = version
		}
	}
}

func (r *record) setSignedIn() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.SignedIn = true
}

// finish gives a result that late events cannot change.
func (r *record) finish() browser.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	result := r.result
	r.result = browser.Result{Libraries: maps.Clone(result.Libraries)}
	return result
}
