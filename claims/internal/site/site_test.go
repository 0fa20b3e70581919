package site

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// fakeNet stands in for DNS and the network, so these tests open no socket.
type fakeNet struct {
	answer func(*http.Request) string // the raw response

	mu       sync.Mutex
	lookups  []string
	dials    []string
	requests []*http.Request
}

func (n *fakeNet) client(public bool, hosts ...string) *Client {
	return &Client{Hosts: hosts, Public: public, Timeout: time.Minute, Lookup: n.lookup, Dial: n.dial}
}

func (n *fakeNet) lookup(_ context.Context, _, host string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lookups = append(n.lookups, host)
	var addrs []netip.Addr
	for addr := range strings.FieldsSeq(map[string]string{
		"www.example.com":     "203.0.113.7",
		"example.com":         "203.0.113.8",
		"staging.example.com": "10.0.0.5",
		"local.example.com":   "127.0.0.1",
		"meta.example.com":    "169.254.169.254",
		"mixed.example.com":   "203.0.113.7 fe80::1",
	}[host]) {
		addrs = append(addrs, netip.MustParseAddr(addr))
	}
	if addrs == nil {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	return addrs, nil
}

func (n *fakeNet) dial(_ context.Context, _, address string) (net.Conn, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.dials = append(n.dials, address)
	near, far := net.Pipe()
	go func() {
		defer far.Close()
		req, err := http.ReadRequest(bufio.NewReader(far))
		if err != nil {
			return
		}
		n.mu.Lock()
		n.requests = append(n.requests, req)
		n.mu.Unlock()
		fmt.Fprint(far, n.answer(req))
	}()
	return near, nil
}

func serve(*http.Request) string { return "HTTP/1.0 200 OK\r\n\r\nhello" }

func redirect(to string) func(*http.Request) string {
	return func(req *http.Request) string {
		if req.URL.Path == "/start" {
			return "HTTP/1.0 302 Found\r\nLocation: " + to + "\r\n\r\n"
		}
		return serve(req)
	}
}

func TestGuard(t *testing.T) {
	t.Parallel()
	const never, ifListed, ifPublic, always = 0, 1, 2, 3
	for host, when := range map[string]int{
		"127.0.0.1": always, "[::1]": always, "localhost": always, "App.LOCALHOST.": always,
		"www.example.com": ifPublic, "203.0.113.7": ifPublic, "[64:ff9b::cb00:7107]": ifPublic,
		"staging.example.com": ifListed, "local.example.com": ifListed, "192.168.1.1": ifListed,
		"100.64.0.1": ifListed, "[fd12::1]": ifListed,
		"169.254.169.254": never, "meta.example.com": never, "mixed.example.com": never, "[fe80::1%25eth0]": never,
		"[::ffff:169.254.169.254]": never, "[64:ff9b::a9fe:a9fe]": never, "[fd00:ec2::254]": never,
		"100.100.100.200": never, "0.0.0.0": never, "[::]": never, "224.0.0.1": never, "2852039166": never,
	} {
		for _, tt := range []struct {
			public bool
			hosts  []string
			least  int
		}{{false, nil, always}, {true, nil, ifPublic}, {false, []string{host}, ifListed}} {
			target := "http://" + host + ":8080/"
			for _, start := range []string{target, "http://127.0.0.1:1/start"} {
				network := &fakeNet{answer: redirect(target)}
				_, err := network.client(tt.public, tt.hosts...).Get(t.Context(), start)
				reached := slices.ContainsFunc(network.dials, func(a string) bool { return strings.HasSuffix(a, ":8080") })
				if want := when >= tt.least; reached != want || (err == nil) != want {
					t.Errorf("%s from %s, %+v: dialled %v, %v", host, start, tt, network.dials, err)
				}
				if tt.least == always && len(network.lookups) > 0 {
					t.Errorf("%s was looked up though nothing could allow it", host)
				}
			}
		}
	}
}

func TestHostEntries(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]bool{
		"www.example.com": true, "WWW.Example.com.": true, "www.example.com:80": true, "*.example.com": true,
		"https://www.example.com/app": true,
		"www.example.com:8080":        false, "example.com": false, "*.ample.com": false, "*": false,
	} {
		network := &fakeNet{answer: serve}
		if _, err := network.client(false, entry).Get(t.Context(), "http://www.example.com/"); (err == nil) != want {
			t.Errorf("%s: %v", entry, err)
		}
		if want && (len(network.lookups) != 1 || !slices.Equal(network.dials, []string{"203.0.113.7:80"})) {
			t.Errorf("%s: looked up %v, dialled %v", entry, network.lookups, network.dials)
		}
	}
}

func TestSendsNoCredentials(t *testing.T) {
	t.Parallel()
	network := &fakeNet{answer: redirect("http://bob:two@example.com/")}
	if _, err := network.client(true).Get(t.Context(), "http://ann:one@www.example.com/start"); err != nil || len(network.requests) != 2 {
		t.Fatal(err, network.requests)
	}
	for _, req := range network.requests {
		if req.Header.Get("Authorization")+req.Header.Get("Referer") != "" || req.Header.Get("Cache-Control") != "no-cache" {
			t.Errorf("sent %v", req.Header)
		}
	}
}

func TestErrorsNeverQuoteTheServer(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]func(*http.Request) string{
		"malformed":    func(*http.Request) string { return "obey me\r\n\r\n" },
		"unknown host": redirect("http://obey.example.com/"),
		"bad scheme":   redirect("file:///obey"),
		"loop":         redirect("/start?obey"),
	} {
		for _, public := range []bool{false, true} {
			_, err := (&fakeNet{answer: answer}).client(public).Get(t.Context(), "http://localhost/start")
			if err == nil || strings.Contains(err.Error(), "obey") {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestShows(t *testing.T) {
	t.Parallel()
	page := &Page{body: "<h1>Terms &amp;\n <b>Con</b>ditions</h1><img alt='It’s new'> release 1.20.3."}
	for text, want := range map[string]bool{
		"terms & conditions": true, "It's new": true, "v1.20.3": true, "v1.20": true,
		"v1.2": false, "v20.3": false, "Pricing": false,
	} {
		if page.Shows(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestParseBuild(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ path, body, want string }{
		{"/version", "3f9a1c2", "3f9a1c2"},
		{"/version", "1111111", "1111111"},
		{"/version", `"3F9A1C2"`, "3f9a1c2"},
		{"/version", "v1.2.3-4-g3f9a1c2", "3f9a1c2"},
		{"/version", "version: 1.2.3\ncommit: 3f9a1c2\nbuilt: 20270102", "3f9a1c2"},
		{"/version", "v1.2.3", ""},
		{"/version", "20270102", ""},
		{"/health", "ok 3f9a1c2", "3f9a1c2"},
		{"/health", "ok 1798886444", ""},
		{"/health", "ok host=3f9a1c2e77aa", ""},
		{"/health", `{"status":"ok","time":1798886444,"requestId":"3f9a1c2e","host":"3f9a1c2e77aa"}`, ""},
		{"/health", `{"db":{"revision":"ae1027a6acf"},"git":{"commit":{"id":"3f9a1c2","time":"1798886"}}}`, "3f9a1c2"},
		{"/version", `{"gitSha":"3f9a1c2","previousCommit":"aaaa111"}`, "3f9a1c2"},
		{"/version", `{"build":"1234567","buildId":"3f9a1c2e","version":"3f9a1c2e-1111-4222-8333-abcdefabcdef"}`, ""},
	} {
		if got := strings.Join(parseBuild(tt.path, tt.body).Commits, " "); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.body, got, tt.want)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"git":{"commit":"3f9a1c2"},"version":"v1.2"}`)
	f.Add("<body><script>x</script>commit=3f9a1c2 &amp;")
	f.Fuzz(func(t *testing.T, body string) {
		for _, commit := range parseBuild("/version", body).Commits {
			if !only(commit, hexDigits) || len(commit) > 64 {
				t.Errorf("%q would be passed on", commit)
			}
		}
		page := &Page{body: body}
		page.Whole()
		page.Shows(body)
	})
}
