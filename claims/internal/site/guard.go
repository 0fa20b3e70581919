package site

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ErrForbidden reports an address that no policy allows.
var ErrForbidden = errors.New("its address is link-local or reserved")

// UnlistedError reports a host that only a listing in [Client.Hosts] would allow.
type UnlistedError struct {
	Host string
}

func (e *UnlistedError) Error() string {
	return fmt.Sprintf("%s is not under [deploy] hosts", e.Host)
}

// dial connects to a host if the policy allows it. It resolves the name itself
// and dials the very addresses that it judged, so a second DNS answer cannot
// differ from the first. Every request and redirect comes through here.
func (c *Client) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addrs, err := c.allowed(ctx, canonical(host), port)
	if err != nil {
		return nil, err
	}
	err = &net.DNSError{Name: host, IsNotFound: true}
	for _, addr := range addrs {
		var conn net.Conn
		if conn, err = c.Dial(ctx, network, net.JoinHostPort(addr.String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// allowed returns a host's addresses, if all may be reached. A name that is
// refused whatever it resolves to is never looked up, since the look-up alone
// would carry the name out of the machine.
func (c *Client) allowed(ctx context.Context, host, port string) ([]netip.Addr, error) {
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	listed := slices.ContainsFunc(c.Hosts, func(entry string) bool { return covers(entry, host, port) })
	literal, err := netip.ParseAddr(host)
	addrs := []netip.Addr{literal}
	if err != nil {
		if !listed && !c.Public {
			return nil, &UnlistedError{host}
		}
		if addrs, err = c.Lookup(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	for _, addr := range addrs {
		switch r := reachOf(addr); {
		case r == forbidden:
			return nil, ErrForbidden
		case listed, r == loopback && literal.IsValid(), r == public && c.Public:
		default:
			return nil, &UnlistedError{host}
		}
	}
	return addrs, nil
}

// covers says whether an entry (host, host:port, *.domain or a URL) names a host.
func covers(entry, host, port string) bool {
	if _, rest, isURL := strings.Cut(entry, "://"); isURL {
		entry, _, _ = strings.Cut(rest, "/")
	}
	u := url.URL{Host: entry}
	if _, err := netip.ParseAddr(entry); err == nil {
		return canonical(entry) == host
	}
	if u.Port() != "" && u.Port() != port {
		return false
	}
	name := canonical(u.Hostname())
	if domain, wild := strings.CutPrefix(name, "*."); wild {
		return strings.HasSuffix(host, "."+domain)
	}
	return name == host
}

func canonical(host string) string {
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// reach says who can get to an address.
type reach int

const (
	forbidden reach = iota
	loopback
	private
	public
)

func reachOf(addr netip.Addr) reach {
	addr = addr.Unmap().WithZone("")
	in := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return netip.MustParsePrefix(p).Contains(addr) })
	}
	switch {
	case addr.IsLoopback():
		return loopback
	case in("64:ff9b::/96"): // NAT64 forwards to the IPv4 address in the last four bytes
		if reachOf(netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))) == public {
			return public
		}
		return forbidden
	case !addr.IsGlobalUnicast(), // link-local, multicast, unspecified
		in("0.0.0.0/8", "240.0.0.0/4", "::/96", "2002::/16"),                          // reserved, or wrapping another address
		in("100.100.100.200/32", "168.63.129.16/32", "192.0.0.0/24", "fd00:ec2::/32"): // cloud metadata outside link-local
		return forbidden
	case addr.IsPrivate(), in("100.64.0.0/10", "198.18.0.0/15", "64:ff9b:1::/48", "fec0::/10"):
		return private
	}
	return public
}
