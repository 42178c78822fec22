package web

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

// lockdown forbids a page all that its own policy does not then allow.
const lockdown = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; img-src data:; "

// A guard keeps other websites from reading the log, or starting work, through the user's browser.
type guard struct {
	// name is the host that the server was told to listen on.
	name    string
	exposed bool
}

func (g guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", lockdown+"script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; frame-ancestors 'none'")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-cache") // the next log or release may be served at the same address
		switch {
		case !g.knows(r.Host):
			fail(w, http.StatusForbidden, "the Host header names another site; open the address that ridesim printed")
		case foreign(r):
			fail(w, http.StatusForbidden, "the request's Origin is another site; open the address that ridesim printed")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knows refuses any name that a stranger could point at this machine. It
// ignores the port, since a container or a tunnel may publish another.
func (g guard) knows(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if ip := net.ParseIP(name); ip != nil {
		return ip.IsLoopback() || g.exposed
	}
	return strings.EqualFold(name, "localhost") || name != "" && strings.EqualFold(name, g.name)
}

// foreign reports whether another site made a request. It may link to the front page.
func foreign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.URL.Path != "/"
}
