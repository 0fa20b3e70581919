package claims

import "testing"

func TestTag(t *testing.T) {
	const tagged, pushed = "Created tag `v1.2.0`.", "Created tag `v1.2.0` and pushed the tag to origin."
	scenes(t, map[string]func(*scene){
		"nowhere, here, then on the remote": func(s *scene) {
			s.expect(tagged, False, "here or on origin")
			s.Git("tag", "-am", "release", "v1.2.0")
			s.expect(tagged, Verified, "not on origin")
			s.expect("Created tag `1.2.0`.", Verified)
			s.expect(pushed, Verified, "not on origin")
			s.Git("push", "-q", "--tags")
			s.expect(pushed, Verified)
		},
		"only on the remote, as gh release leaves it": func(s *scene) {
			s.origin.Git("tag", "v1.2.0", "main")
			s.expect(tagged, Verified, "on origin")
		},
		"at another commit": func(s *scene) {
			s.origin.Git("tag", "v1.2.0", "main")
			id := s.hash(s.change("fix"))
			s.expect("Tagged "+id+" as `v1.2.0`.", False)
			s.Git("tag", "v1.2.0")
			s.expect("Tagged "+id+" as `v1.2.0`.", Verified)
		},
		"offline": func(s *scene) {
			s.Git("remote", "set-url", "origin", s.Path("gone.git"))
			s.expect(tagged, Unverified)
			s.Git("tag", "v1.2.0")
			s.expect(tagged, Verified)
			s.expect(pushed, Verified)
		},
	})
}
