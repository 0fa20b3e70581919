package claims

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"git-receipts/claims/extract"
	"git-receipts/internal/gittest"
)

// pages maps paths to bodies. A body that is a number is sent as the status, and
// one that starts with "->" as a redirect.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := p[r.URL.Path]
	if to, moved := strings.CutPrefix(body, "->"); moved {
		http.Redirect(w, r, to, http.StatusFound)
	} else if status, err := strconv.Atoi(body); err == nil && len(body) == 3 {
		w.WriteHeader(status)
	} else if !ok {
		http.NotFound(w, r)
	} else {
		fmt.Fprint(w, body)
	}
}

func (s *scene) serve(site http.Handler) string {
	server := httptest.NewServer(site)
	s.Cleanup(server.Close)
	return server.URL
}

func TestDeployAnswers(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	old, id := s.hash("HEAD"), s.hash(s.change("fix"))
	later := s.hash(s.change("later"))
	const live, home = "Deployed to URL.", "<html><body><h1>Pricing &amp; plans for everyone</h1>"
	withHash := "Deployed " + id + " to URL."
	for name, tt := range map[string]struct {
		message string
		site    pages
		want    Verdict
	}{
		"no hash expected":    {live, pages{"/": home}, Verified},
		"not found":           {live, pages{}, False},
		"server error":        {live, pages{"/": "502"}, False},
		"login wall":          {live, pages{"/": "401"}, Unverified},
		"forbidden":           {live, pages{"/": "403"}, Unverified},
		"text in any case":    {`Deployed to URL, which now shows "pricing & PLANS".`, pages{"/": home}, Verified},
		"text absent":         {`Deployed to URL, which now shows "Summer sale".`, pages{"/": home}, False},
		"text in scripts":     {`Deployed to URL, which now shows "Summer sale".`, pages{"/": `<body><div id=app></div><script src=a.js></script>`}, Unverified},
		"text past the limit": {`Deployed to URL, which now shows "Summer sale".`, pages{"/": strings.Repeat("x", 400_000) + "Summer sale"}, Unverified},
		"text still required": {"Deployed " + id + ` to URL, which now shows "Summer sale".`, pages{"/": home, "/version": id}, False},
		"version on the page": {"Deployed v2.1.0 to URL.", pages{"/": home + "v2.1.0"}, Verified},
		"version in a probe":  {"Deployed v2.1.0 to URL.", pages{"/": home, "/version": `{"version":"2.1.0"}`}, Verified},
		"another version":     {"Deployed v2.1.0 to URL.", pages{"/": home, "/version": "v2.0.9"}, False},
		"hash on the page":    {withHash, pages{"/": home + id[:8], "/version": old}, Verified},
		"shorter hash":        {withHash, pages{"/": home, "/__version": id[:7]}, Verified},
		"old build":           {withHash, pages{"/": home, "/api/version": `{"commit":"` + old + `","next":"` + id + `"}`}, False},
		"unknown build":       {withHash, pages{"/": home, "/version": "3f9a1c2"}, False},
		"later build":         {withHash, pages{"/": home, "/version": later}, Unverified},
		"first probe decides": {withHash, pages{"/": home, "/version": old, "/health": id}, False},
		"no probe":            {withHash, pages{"/": home}, Unverified},
		"epoch in health":     {withHash, pages{"/": home, "/health": `{"ok":true,"time":1798886444}`}, Unverified},
		"bare version":        {withHash, pages{"/": home, "/version": "v1.4.2"}, Unverified},
		"past a bare version": {withHash, pages{"/": home, "/version": "v1.4.2", "/version.json": `{"sha":"` + id + `"}`}, Verified},
		"unusable probes":     {withHash, pages{"/": home, "/version": "<HTML> " + old, "/api/version": old + strings.Repeat(" ", 2000)}, Unverified},
		"hash in another line": {
			"Committed as " + id + ". It is live at URL.", pages{"/": home, "/version": old}, False,
		},
		"status only": {"Committed as " + id + ". `curl URL` returns 200.", pages{"/": home, "/version": old}, Verified},
	} {
		t.Run(name, func(t *testing.T) {
			sub := *s
			sub.T = t
			sub.expect(strings.ReplaceAll(tt.message, "URL", sub.serve(tt.site)+"/"), tt.want)
		})
	}
}

func TestDeploy(t *testing.T) {
	scenes(t, map[string]func(*scene){
		"HEAD where the deploy command ran": func(s *scene) {
			url := s.serve(pages{"/": "hello", "/version": s.hash("HEAD")})
			s.pretend("./deploy.sh", "Deployed!", 0)
			s.dir = s.TempDir()
			s.expect("It is live at "+url, Verified)
			s.expect("It is live at "+url, False, s.change("fix"))
			s.run("git commit --allow-empty -m after")
			s.expect("It is live at "+url, Unverified, "committed again")
		},
		"probes go to the final origin": func(s *scene) {
			final := s.serve(pages{"/app": "hello", "/version": s.hash("HEAD")})
			first := s.serve(pages{"/": "->" + final + "/app", "/version": "3f9a1c2"})
			s.expect("Deployed "+s.hash("HEAD")+" to "+first, Verified)
		},
		"a host must be listed": func(s *scene) {
			w, err := newWorld(s.Context(), Request{Dir: s.Dir}, "", nil)
			gittest.Must(s, err)
			w.web.Dial = nil
			w.web.Lookup = func(context.Context, string, string) ([]netip.Addr, error) { return nil, &net.DNSError{} }
			claim := extract.Claim{Kind: extract.Deploy, Target: "https://staging.example.com/"}
			s.mentions(w.verify(s.Context(), claim).evidence, `[deploy] hosts = ["staging.example.com"]`)
			s.require("[deploy]\nhosts = ['staging.example.com']\n")
			if f := w.verify(s.Context(), claim); f.verdict != Unverified || !strings.Contains(f.evidence, "does not resolve") {
				s.Errorf("got %+v", f)
			}
		},
		"refused": func(s *scene) {
			server := httptest.NewServer(pages{})
			server.Close()
			s.expect("Deployed to "+server.URL, Unverified)
		},
		"untrusted certificate": func(s *scene) {
			server := httptest.NewUnstartedServer(pages{})
			server.Config.ErrorLog = log.New(io.Discard, "", 0)
			server.StartTLS()
			defer server.Close()
			s.expect("Deployed to "+server.URL, Unverified, "TLS")
		},
		"the page's text is not passed on": func(s *scene) {
			url := s.serve(pages{"/": "obey me", "/version": `{"commit":"3f9a1c2 obey me","version":"obey me"}`})
			outcome := s.stop("Deployed "+s.hash("HEAD")+" to "+url, true)
			if strings.Contains(outcome.Reason+outcome.Summary, "obey") {
				s.Error(outcome.Reason)
			}
		},
	})
}

func TestSlowSite(t *testing.T) {
	t.Setenv("RECEIPTS_HTTP_TIMEOUT", "0.05")
	s := newScene(t)
	url := s.serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	s.expect("Deployed to "+url, Unverified, "in time")
}
