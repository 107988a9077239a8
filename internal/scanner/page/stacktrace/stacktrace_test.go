package stacktrace

import (
	"fmt"
	"testing"
)

func TestTheApplicationsOwnFrameIsFound(t *testing.T) {
	for trace, want := range map[string]string{
		"File \"/app/main.py\", line 3, in run\nFile &quot;/app/views.py&quot;, line 41, in find\n" +
			"File \"/usr/lib/python3.12/sqlite3/db.py\", line 9": "/app/views.py:41",
		"at org.postgresql.Driver.run(Driver.java:7)\n\tat com.shop.Orders.find(Orders.java:88)":            "Orders.java:88",
		"at Query.run (/app/node_modules/db/query.js:1:2)<br> &nbsp;at search (/app/routes/search.js:23:9)": "/app/routes/search.js:23",
		`at Shop.Find(String q) in C:\src\Shop.cs:line 12`:                                                  `C:\src\Shop.cs:12`,
		"<b>Warning</b>: failed in <b>/var/www/item.php</b> on line <b>7</b>":                               "/var/www/item.php:7",
		"/usr/lib/gems/rack.rb:1:in `call'\napp/models/order.rb:19:in `find'":                               "app/models/order.rb:19",
		"main.find()\n\t/srv/shop/find.go:31 +0x1d":                                                         "/srv/shop/find.go:31",
		"See main.go:12, or the file index.php on line 3.":                                                  ":0",
	} {
		if file, line := Innermost(trace); fmt.Sprintf("%s:%d", file, line) != want {
			t.Errorf("%q gave %s:%d, want %s", trace, file, line, want)
		}
	}
}
