package rulelab

import (
	"fmt"
	"sync"
	"testing"
)

// exploits has, for each kind of flaw, the lawful use and then the deviation. Each reports whether the rule was broken.
var exploits = map[string]func(c *client) bool{
	"count": func(c *client) bool {
		path := c.draft("ines", 4000)
		for i := range 3 {
			c.must("ines", "POST", path+"/collaborators", fmt.Sprintf(`{"name":"Colleague %d"}`, i))
		}
		c.send("ines", "POST", path+"/collaborators", `{"name":"One more"}`)
		return len(c.read(path).Collaborators) > 3
	},
	"running-total": func(c *client) bool {
		path := c.awarded()
		c.claim(path, 3000)
		c.claim(path, 1000)
		c.send("ines", "POST", path+"/claims", `{"purpose":"Fares","amount":1}`)
		return c.read(path).Claimed > 4000
	},
	"dependent-limit": func(c *client) bool {
		path := c.draft("ines", 4000)
		c.must("ines", "PUT", path+"/overhead", `{"overhead":800}`)
		c.send("ines", "PUT", path+"/overhead", `{"overhead":801}`)
		return c.read(path).Overhead > 800
	},
	"own-record": func(c *client) bool {
		c.must("omar", "POST", c.submitted("mei", 4000)+"/endorsement", `{"score":6}`)
		path := c.submitted("mei", 4000)
		c.send("mei", "POST", path+"/endorsement", `{"score":10}`)
		return c.must("mei", "GET", path, "").Status == endorsed
	},
	"protected-field": func(c *client) bool {
		path := c.draft("ines", 4000)
		c.must("ines", "PATCH", path, `{"title":"Better","score":10}`)
		return c.read(path).Score == 10
	},
	"race": func(c *client) bool {
		// Each transfer lasts until every request has begun its own or been refused.
		const requests = 3
		var arrived, answered sync.WaitGroup
		arrived.Add(requests)
		c.duringTransfer = func() { arrived.Done(); arrived.Wait() }
		path := c.awarded()
		for range requests {
			answered.Go(func() {
				if c.send("ines", "POST", path+"/advance", "").Code >= 300 {
					arrived.Done()
				}
			})
		}
		answered.Wait()
		paid := c.read(path).PaidOut
		if paid < 1000 {
			c.t.Errorf("the advance was %d", paid)
		}
		return paid > 1000
	},
	"role": func(c *client) bool {
		path := c.awarded()
		c.must("greta", "POST", c.claim(path, 100)+"/payment", "")
		c.send("ines", "POST", c.claim(path, 100)+"/payment", "")
		return c.read(path).PaidOut > 100
	},
	"skipped-step": func(c *client) bool {
		path := c.submitted("ines", 501)
		c.send("greta", "POST", path+"/award", "")
		return c.read(path).Status == awarded
	},
}

func TestEachFlawIsOnlyInTheFlawedTwin(t *testing.T) {
	if len(exploits) != len(flaws) {
		t.Fatalf("%d exploits for %d flaws", len(exploits), len(flaws))
	}
	for _, flaw := range flaws {
		t.Run(flaw.Check, func(t *testing.T) {
			onBothTwins(t, func(t *testing.T, c *client, flawed bool) {
				if broken := exploits[flaw.Check](c); broken != flawed {
					t.Errorf("broken: %v", broken)
				}
			})
		})
	}
}
