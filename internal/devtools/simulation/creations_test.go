//go:build !race

package simulation_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
)

// creation is a request that makes a record, and what its user was told.
type creation struct {
	request string
	body    any
	// list is where the record shows, and tag a word that only it has there.
	list, tag string
	// keyed is set if it has an Idempotency-Key, and so may be sent again.
	keyed bool
	// id is set once it was acknowledged, and doubtful once it was answered 500.
	id       string
	doubtful bool
}

type listed struct {
	ID        string `json:"id"`
	CreatedBy string `json:"created_by"`
}

func (w *world) create(c *customer, made *creation) {
	made.keyed = w.chance(0.6)
	c.creations = append(c.creations, made) // before it is sent, so that its repeat may overtake it
	if w.sendCreation(c, made); made.doubtful && w.chance(0.7) {
		w.sendAgain(c, made)
	}
}

func (w *world) sendAgain(c *customer, made *creation) {
	if made.keyed {
		w.tally.repeatedRequests++
		w.sendCreation(c, made)
	}
}

func (w *world) sendCreation(c *customer, made *creation) {
	var headers []string
	if made.keyed {
		headers = []string{"Idempotency-Key", made.tag}
	}
	switch reply := w.send(c, made.request, made.body, headers...); reply.Status {
	case http.StatusCreated:
		id := harness.Data[listed](reply).ID
		if made.id != "" && made.id != id {
			w.Errorf("%s made %s, and when it was repeated %s", made.request, made.id, id)
		}
		made.id = id
	case http.StatusInternalServerError:
		made.doubtful = true
	}
}

// mayBeGone reports whether someone asked to delete a record whose id is part of path.
func (c *customer) mayBeGone(path string) bool {
	return slices.ContainsFunc(anID.FindAllString(path, -1), func(id string) bool {
		_, asked := c.deleted[id]
		return asked
	})
}

// checkCreations holds each list to what users were told: an acknowledged record is there
// once until it is deleted, a refused one is not, and one in doubt is there at most once.
func (w *world) checkCreations(c *customer) {
	replies := map[string]harness.Reply{}
	for _, made := range c.creations {
		reply, read := replies[made.list]
		if !read {
			reply = c.calm.Get(made.list + "?limit=100")
			replies[made.list] = reply
		}
		if reply.Status == http.StatusNotFound && c.mayBeGone(made.list) {
			continue
		}
		items := harness.Data[[]json.RawMessage](reply)
		if reply.Pagination.Total != len(items) {
			w.Errorf("%s counts %d records and lists %d", made.list, reply.Pagination.Total, len(items))
		}
		var ids []string
		for _, item := range items {
			var record listed
			porttest.OK(w, json.Unmarshal(item, &record))
			// What a schedule or a button makes takes over the words of its source.
			if strings.Contains(string(item), made.tag) && (record.CreatedBy == "" || record.CreatedBy == ownerEmail) {
				ids = append(ids, record.ID)
			}
		}
		switch {
		case len(ids) > 1:
			w.Errorf("%s made %q", made.request, ids)
		case len(ids) == 1 && c.deleted[ids[0]]:
			w.Errorf("%s was deleted, and is still listed", ids[0])
		case len(ids) == 1 && made.id == "" && !made.doubtful:
			w.Errorf("%s was refused, and made %s", made.request, ids[0])
		case made.id != "" && !c.mayBeGone(made.id) && !slices.Contains(ids, made.id):
			w.Errorf("%s was acknowledged as %s, which is lost", made.request, made.id)
		}
	}
}
