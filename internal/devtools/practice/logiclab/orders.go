package logiclab

import (
	"encoding/json"
	"net/http"

	"assay/internal/devtools/practice/lab"
)

const (
	teaPrice = 20
	discount = 5
	coupon   = "WELCOME5"
)

type order struct {
	ID     int    `json:"id"`
	Status string `json:"status"`
	Total  int    `json:"total"`
	// Submissions counts every request to change the order, refused ones too.
	Submissions int `json:"submissions"`

	owner      string
	discounted bool
}

type change struct {
	Code            string
	Quantity, Price int
}

func answer(w http.ResponseWriter, status int, result string) {
	lab.Encode(w, status, map[string]string{"result": result})
}

// readJSON answers for itself unless the request is JSON, which another site's form cannot send.
func readJSON[T any](w http.ResponseWriter, r *http.Request) (body T, ok bool) {
	if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&body) != nil {
		answer(w, http.StatusBadRequest, "Send a JSON object.")
		return body, false
	}
	return body, true
}

func (s *shop) createOrder(w http.ResponseWriter, r *http.Request, user string) {
	if _, ok := readJSON[change](w, r); ok {
		id, key := s.nextID()
		s.orders[key] = &order{ID: id, Status: "new", owner: user}
		lab.Encode(w, http.StatusCreated, s.orders[key])
	}
}

func (s *shop) orderOf(w http.ResponseWriter, r *http.Request, user string) *order {
	o := s.orders[r.PathValue("id")]
	if o == nil || (o.owner != user && user != Manager) {
		answer(w, http.StatusNotFound, "There is no such order.")
		return nil
	}
	return o
}

func (s *shop) showOrder(w http.ResponseWriter, r *http.Request, user string) {
	if o := s.orderOf(w, r, user); o != nil {
		lab.Encode(w, http.StatusOK, o)
	}
}

func (s *shop) changeOrder(w http.ResponseWriter, r *http.Request, user string) {
	o := s.orderOf(w, r, user)
	if o == nil {
		return
	}
	asked, ok := readJSON[change](w, r)
	if !ok {
		return
	}
	o.Submissions++
	move := func(allowed bool, status string) {
		if allowed {
			o.Status = status
			answer(w, http.StatusOK, "Done.")
		} else {
			answer(w, http.StatusConflict, "The order is "+o.Status+".")
		}
	}
	switch r.PathValue("step") {
	case "items":
		if !s.Flawed {
			asked.Quantity, asked.Price = min(max(asked.Quantity, 1), 10), teaPrice
		}
		o.Total += asked.Quantity * asked.Price
		answer(w, http.StatusOK, "Added.")
	case "coupon":
		if asked.Code != coupon || (o.discounted && !s.Flawed) {
			answer(w, http.StatusOK, "Nothing to take off.")
			return
		}
		o.Total, o.discounted = o.Total-discount, true
		answer(w, http.StatusOK, "Taken off.")
	case "pay":
		move(o.Status == "new" || o.Status == "approved", "paid")
	case "ship":
		move(o.Status == "paid" || (s.Flawed && o.Status == "new"), "shipped")
	case "cancel":
		move(o.Status != "shipped" || s.Flawed, "cancelled")
	case "approve":
		move(o.Status == "new" && (user == Manager || s.Flawed), "approved")
	default:
		http.NotFound(w, r)
	}
}

// list is a wishlist, which is its owner's alone, or a review, which is for all members.
type list struct {
	ID    int    `json:"id"`
	Title string `json:"title"`

	kind, owner string
}

func (s *shop) createList(kind string) handler {
	return func(w http.ResponseWriter, r *http.Request, user string) {
		if asked, ok := readJSON[list](w, r); ok {
			id, key := s.nextID()
			s.lists[key] = &list{id, asked.Title, kind, user}
			lab.Encode(w, http.StatusCreated, s.lists[key])
		}
	}
}

func (s *shop) showList(kind string) handler {
	return func(w http.ResponseWriter, r *http.Request, user string) {
		l := s.lists[r.PathValue("id")]
		if l == nil || l.kind != kind || (kind == "wishlist" && l.owner != user && !s.Flawed) {
			answer(w, http.StatusNotFound, "There is no such "+kind+".")
			return
		}
		lab.Encode(w, http.StatusOK, l)
	}
}
