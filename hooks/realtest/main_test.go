//go:build real && linux

package realtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// isolatedVariable is set once the tests are in their own network namespace.
const isolatedVariable = "REALTEST_ISOLATED"

func TestMain(m *testing.M) {
	var err error
	if os.Getenv(isolatedVariable) == "" {
		err = rerunIsolated()
	} else if err = raiseLoopback(); err == nil {
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// rerunIsolated gets the programs while there is a network, and then starts the
// tests again without one.
func rerunIsolated() error {
	install := exec.Command("./install-clients.sh")
	install.Stderr = os.Stderr
	clients, err := install.Output()
	if err != nil {
		return fmt.Errorf("install the clients: %w", err)
	}
	bin, err := os.MkdirTemp("", "realtest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-o", bin, "../../cmd/git-receipts").CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	for _, name := range []string{"node", "git"} {
		path, err := exec.LookPath(name)
		if err = errors.Join(err, os.Symlink(path, filepath.Join(bin, name))); err != nil {
			return err
		}
	}
	namespaces := []string{"--net"}
	if os.Geteuid() != 0 {
		namespaces = append(namespaces, "--map-root-user")
	}
	cmd := exec.Command("unshare", append(namespaces, os.Args...)...)
	cmd.Env = []string{isolatedVariable + "=1", "PATH=" + strings.TrimSpace(string(clients)) + ":" + bin + ":/usr/bin:/bin"}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
