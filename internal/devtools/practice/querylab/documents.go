package querylab

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
)

// lookAhead is the one sort of pattern that the imitation knows beyond plain text.
var lookAhead = regexp.MustCompile(`^\^\(\?:(\w+)\|\(\?([!=])(\w+)\)\)$`)

func (s site) operators(given map[string]string) (filter, error) {
	if !s.Flawed {
		return nil, errors.New("the name must be text")
	}
	return func(name string) bool {
		for operator, value := range given {
			holds := false
			switch m := lookAhead.FindStringSubmatch(value); {
			case operator == "$eq", operator == "$ne":
				holds = (name == value) == (operator == "$eq")
			case operator == "$regex" && m != nil:
				holds = strings.HasPrefix(name, m[1]) || strings.HasPrefix(name, m[3]) == (m[2] == "=")
			}
			if !holds {
				return false
			}
		}
		return len(given) > 0
	}, nil
}

func (s site) formOperators(r *http.Request) (filter, error) {
	if value := r.FormValue("name"); r.Form.Has("name") {
		return equals(value), nil
	}
	given := map[string]string{}
	for key := range r.Form {
		if operator, nested := strings.CutPrefix(key, "name["); nested {
			given[strings.TrimSuffix(operator, "]")] = r.Form.Get(key)
		}
	}
	return s.operators(given)
}

func (s site) jsonOperators(r *http.Request) (filter, error) {
	var (
		body  struct{ Name json.RawMessage }
		value string
		given map[string]string
	)
	switch {
	case json.NewDecoder(r.Body).Decode(&body) != nil:
	case json.Unmarshal(body.Name, &value) == nil:
		return equals(value), nil
	case json.Unmarshal(body.Name, &given) == nil:
		return s.operators(given)
	}
	return nil, errors.New("malformed")
}

func (s site) script(r *http.Request) (filter, error) {
	if !s.Flawed {
		return equals(r.FormValue("name")), nil
	}
	return javaScript.parse("this.name==='" + r.FormValue("name") + "'")
}
