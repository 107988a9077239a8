package bookshop

import "net/http"

// routes lists each flawed handler with its sound twin below it.
func (s *Site) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.static("Welcome", homePage))
	mux.HandleFunc("/", s.notFound)

	mux.HandleFunc("GET /search", s.search)
	mux.HandleFunc("GET /billing", s.billing)
	mux.HandleFunc("GET /help", s.help)
	mux.HandleFunc("POST /reviews/preview", s.previewReview)
	mux.HandleFunc("GET /authors", s.searchAuthors)

	mux.HandleFunc("GET /catalogue", s.catalogue)
	mux.HandleFunc("GET /books/{id}", s.book)
	mux.HandleFunc("GET /recommended", s.recommended)
	mux.HandleFunc("GET /authors/{id}", s.author)

	mux.HandleFunc("POST /api/stock", s.stock)
	mux.HandleFunc("POST /api/delivery", s.delivery)

	mux.HandleFunc("GET /sample", s.sample)
	mux.HandleFunc("GET /leaflet", s.leaflet)

	mux.HandleFunc("GET /.env", s.environmentFile)

	mux.HandleFunc("GET /out", s.out)
	mux.HandleFunc("GET /back", s.back)

	mux.HandleFunc("GET /basket", s.basket)

	mux.HandleFunc("GET /members", s.membersOnly(s.static("Welcome back, Anne", membersPage)))
	mux.HandleFunc("GET /members/loans", s.membersOnly(s.loans))
	mux.HandleFunc("GET /api/me", s.membersOnly(s.profile))
	mux.HandleFunc("GET /api/wishlist", s.membersOnly(s.wishlist))
	mux.HandleFunc("GET /api/bestsellers", s.bestsellers)

	mux.HandleFunc("GET /contact", s.static("Contact us", contactPage))
	mux.HandleFunc("POST /contact", s.harmful("mail sent"))
	mux.HandleFunc("GET /basket/delete", s.harmful("delete link followed"))
	mux.HandleFunc("GET /members/settings", s.membersOnly(s.settings))
	mux.HandleFunc("GET /logout", s.logout)
	return mux
}
