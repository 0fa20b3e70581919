// Package site looks at a deployed web site. URLs come from an agent and
// answers from strangers, so it reaches only the addresses that a policy
// allows, and nothing that it returns, errors included, quotes a server.
package site

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

const (
	maxBody      = 400_000
	maxRedirects = 10
)

// Client fetches pages. Loopback is always allowed and link-local never is. It
// uses no proxy and sends no credentials.
type Client struct {
	Hosts   []string // allowed, even at a private address
	Public  bool     // allows any public address
	Timeout time.Duration

	// Lookup and Dial are the network.
	Lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// Get fetches a page, following redirects.
func (c *Client) Get(ctx context.Context, rawURL string) (*Page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, rawURL, nil)
	if err != nil || req.URL.Hostname() == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, errors.New("it is not an http or https URL")
	}
	req.URL.User = nil
	req.Header.Set("Cache-Control", "no-cache")
	req.Header.Set("Pragma", "no-cache")
	req.Header.Set("User-Agent", "git-receipts")

	redirected := false
	client := http.Client{
		Timeout:   c.Timeout,
		Transport: &http.Transport{DialContext: c.dial, DisableKeepAlives: true, MaxResponseHeaderBytes: maxBody},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			redirected = true
			if len(via) > maxRedirects {
				return errRedirects
			}
			next.URL.User = nil
			next.Header.Del("Referer")
			return nil
		},
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, explain(err, redirected)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	if err != nil {
		return nil, explain(err, redirected)
	}
	final := resp.Request.URL
	return &Page{Status: resp.StatusCode, origin: url.URL{Scheme: final.Scheme, Host: final.Host}, body: string(body)}, nil
}

var errRedirects = errors.New("it redirects too many times")

// explain puts a failure in our own words. net/http's would quote redirect
// targets, certificates and malformed answers.
func explain(err error, redirected bool) error {
	var (
		unlisted *UnlistedError
		dns      *net.DNSError
		cert     *tls.CertificateVerificationError
		network  net.Error
	)
	switch {
	case errors.As(err, &unlisted) && !redirected:
		return unlisted
	case unlisted != nil:
		return errors.New("it redirects to a host that is not under [deploy] hosts")
	case errors.Is(err, ErrForbidden):
		return ErrForbidden
	case errors.Is(err, errRedirects):
		return errRedirects
	case errors.As(err, &dns):
		return errors.New("its name does not resolve")
	case errors.As(err, &cert):
		return errors.New("its TLS certificate is not trusted")
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the connection was refused")
	case errors.As(err, &network) && network.Timeout():
		return errors.New("it did not answer in time")
	}
	return errors.New("the connection failed")
}
