package setup

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/gittest"
)

// churnVariable turns the test binary into a process that churns a project.
const churnVariable = "SETUP_TEST_CHURN"

// churn installs and uninstalls until it fails or is killed.
func churn(root string) {
	fmt.Println("started")
	for {
		for _, do := range []func(string, Options) (Result, error){Install, Uninstall} {
			if _, err := do("claude", Options{Root: root}); err != nil {
				fmt.Println(err)
				os.Exit(1)
			}
		}
	}
}

const userSettings = "{\n  \"model\": \"mine\"\n}\n"

func TestKillsLeaveTheOldSettingsOrTheNew(t *testing.T) {
	_, root := newHome(t)
	path, random := filepath.Join(root, ".claude/settings.json"), rand.New(rand.NewPCG(1, 2))
	put(t, path, userSettings)
	installed := string(changes(t, Install, "claude", Options{Root: root})[0].After)
	for range 250 {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), churnVariable+"="+root)
		out, err := cmd.StdoutPipe()
		gittest.Must(t, err)
		gittest.Must(t, cmd.Start())
		_, err = out.Read(make([]byte, 1))
		gittest.Must(t, err)
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		gittest.Must(t, cmd.Process.Kill())
		if _ = cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatal("the process failed after an earlier one was killed")
		}
		if got := get(t, path); got != userSettings && got != installed {
			t.Fatalf("left %q", got)
		}
	}
	changes(t, Install, "claude", Options{Root: root})
	changes(t, Uninstall, "claude", Options{Root: root})
	if left := contents(t, root); len(left) != 1 {
		t.Errorf("left %q", left)
	}
}

func TestAFullDiskLeavesTheOldSettings(t *testing.T) {
	_, root := newHome(t)
	path := filepath.Join(root, ".claude/settings.json")
	put(t, path, userSettings)
	cmd := exec.Command("sh", "-c", `trap '' XFSZ; ulimit -f 1; exec "$0"`, os.Args[0])
	cmd.Env = append(os.Environ(), churnVariable+"="+root)
	if out, _ := cmd.Output(); !strings.Contains(string(out), "file too large") {
		t.Errorf("printed %q", out)
	}
	if left := contents(t, root); len(left) != 1 || left[path] != userSettings {
		t.Errorf("left %q", left)
	}
}
