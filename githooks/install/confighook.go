package install

import (
	"slices"
	"strings"

	"git-receipts/internal/git"
)

const (
	configHookName = "receipts"
	configSection  = "hook." + configHookName
)

// supportsConfigHooks asks git itself, since an older one ignores them silently.
func supportsConfigHooks(repo *git.Repo) bool {
	return listsHook(repo, "probe", "-c", "hook.probe.event="+hookName, "-c", "hook.probe.command=true")
}

// listsHook reports whether git would run the named config hook on a push.
func listsHook(repo *git.Repo, name string, options ...string) bool {
	out, _ := repo.Run(slices.Concat([]string{"-c", "help.autocorrect=0"}, options, []string{"hook", "list", hookName})...)
	return slices.Contains(strings.Split(out, "\n"), name)
}

func (s *site) hasConfigHook() bool { return s.config.Get(configSection+".command") != "" }

func (s *site) runsConfigHook() bool { return s.hasConfigHook() && listsHook(s.repo, configHookName) }

func (s *site) addConfigHook(note string) {
	// git appends the hook's arguments to this line of shell.
	command := findProgram("git config --remove-section "+configSection+", and delete any pre-push hook that git-receipts wrote") +
		`; exec "$gate" hook pre-push`
	if s.config.Get(configSection+".command") == command && s.config.Get(configSection+".event") == hookName {
		return
	}
	s.configure("set", configSection, note,
		[]string{"--replace-all", configSection + ".command", command},
		[]string{"--replace-all", configSection + ".event", hookName})
}

func (s *site) removeConfigHook() {
	if _, err := s.repo.Run("config", "--local", "--get", configSection+".command"); err == nil {
		s.configure("unset", configSection, "", []string{"--remove-section", configSection})
	}
}
