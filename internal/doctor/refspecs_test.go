package doctor

import (
	"strings"
	"testing"
)

func TestHarmfulRefspecs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ setting, refspec, want string }{
		{"fetch", "+refs/heads/*:refs/remotes/origin/*", ""},
		{"fetch", "+refs/notes/*:refs/notes/origin/*", ""},
		{"fetch", "+refs/notes/commits:refs/notes/commits", ""},
		{"fetch", "+refs/notes/*:refs/notes/*", "erases"},
		{"fetch", "+refs/*:refs/*", "erases"},
		{"fetch", "refs/notes/rec*:refs/notes/rec*", "of its own"},
		{"fetch", "+refs/notes/receipts:refs/side", "has no receipts"},
		{"push", "refs/heads/*:refs/for/*", ""},
		{"push", "HEAD", ""},
		{"push", "+refs/notes/*", "unpublished"},
		{"url", "refs/notes/receipts", ""},
	} {
		if got := harmOf(c.setting, c.refspec); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s = %s: got %q, want %q", c.setting, c.refspec, got, c.want)
		}
	}
}
