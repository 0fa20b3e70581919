package ledger

import (
	"slices"
	"strings"
)

// minToken is the length of the shortest credential that is known by its shape.
const minToken = 16

// tokenIn returns where in word a credential with its issuer's prefix begins, or -1.
func tokenIn(word string) int {
	if len(word) < minToken {
		return -1
	}
	distinct := [...]string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-", "xoxb-", "xoxp-", "xoxa-", "xoxr-",
		"xoxs-", "xapp-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "sk-ant-", "sk-proj-", "AIza", "ya29.", "GOCSPX-", "eyJ",
		"dckr_pat_", "dop_v1_", "shpat_", "hvs.", "pypi-Ag", "AGE-SECRET-KEY-", "tskey-", "lin_api_", "nvapi-", "pplx-", "ATATT3",
	}
	// These also begin ordinary names, such as npm_config_registry.
	ambiguous := [...]string{"sk-", "npm_", "hf_", "gsk_", "xai-", "SG.", "AKIA", "ASIA", "r8_", "ntn_", "sbp_"}
	begins := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	if slices.ContainsFunc(distinct[:], begins) || slices.ContainsFunc(ambiguous[:], begins) && looksRandom(word[3:]) {
		return 0
	}
	for _, prefix := range distinct { // as after \n or %3A
		if at := strings.Index(word, prefix); at > 0 && looksRandom(word[at:]) && hasDigit(word[at+len(prefix):]) {
			return at
		}
	}
	return -1
}

// looksRandom reports whether s holds a longer run of letters and digits than a word would.
func looksRandom(s string) bool {
	parts := strings.FieldsFunc(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '/' })
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) >= minToken })
}

// looksLikePassword tells a password from a word of prose, a number or a path.
func looksLikePassword(s string) bool {
	return len(s) >= 7 && hasDigit(s) && strings.Trim(s, digits) != "" && s[0] != '-' && !strings.ContainsAny(s, "/.=")
}

const digits = "0123456789"

func hasDigit(s string) bool { return strings.ContainsAny(s, digits) }

// isSecretName reports whether a variable, flag, key or header is named for a secret.
func isSecretName(word string) bool {
	if len(word) < 2 || len(word) > 80 {
		return false
	}
	name := strings.TrimRight(strings.ToLower(word), digits+"_")
	last, upper := name[strings.LastIndexAny(name, "-_.")+1:], word == strings.ToUpper(word)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch last {
	case "pass", "pwd", "pw", "pat", "sig":
		return word != "PWD" && name != "pat" && !strings.HasPrefix(name, "test")
	case "key":
		return last != name && upper || has("api", "secret", "access", "private", "auth", "sign", "encrypt", "license", "master")
	case "auth", "cookie", "jwt", "creds", "dbpass", "pgpass", "sshpass", "storepass", "keypass":
		return true
	case "file", "path", "url":
		return false
	}
	endings := [...]string{"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "credentials", "authorization", "bearer"}
	return slices.ContainsFunc(endings[:], func(ending string) bool { return strings.HasSuffix(last, ending) }) ||
		upper && has("secret_", "password_", "token_")
}

// mayNameSecret reports whether a name is used both for secrets and for
// harmless values, so that only a random value shows which it is.
func mayNameSecret(word string) bool {
	ends := func(ending string) bool { return strings.EqualFold(word[max(0, len(word)-len(ending)):], ending) }
	return ends("key") || ends("signature")
}

// takesValue tells --token X and aws_secret_access_key X from a bare mention.
func takesValue(name string) bool {
	return strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--no-") && !strings.HasPrefix(name, "--with-") ||
		strings.HasPrefix(name, "aws_") || strings.HasPrefix(name, "_auth")
}

// secretFlags gives the letters of a program's short flags that take a secret.
func secretFlags(program string) string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mongo", "mongosh", "sshpass", "login", "twine", "7z":
		return "p"
	case "curl":
		return "uUb"
	case "lftp":
		return "u"
	case "smbclient":
		return "U"
	case "ldapsearch", "ldapadd", "ldapmodify":
		return "w"
	case "openssl":
		return "k"
	case "redis-cli":
		return "a"
	case "zip", "unzip", "sqlcmd":
		return "P"
	case "secret":
		return "b" // gh secret set NAME -b VALUE
	}
	return ""
}

// readsSecret reports whether a command takes a secret on its standard input.
func readsSecret(command string) bool {
	marks := [...]string{"--password-stdin", "--with-token", "--with-api-key", "--passphrase-fd", "sudo -S", "chpasswd", "secret set", "secret put"}
	return slices.ContainsFunc(marks[:], func(mark string) bool { return strings.Contains(command, mark) })
}

// secretPath returns how much of an address comes before a path that is itself
// the credential, or 0.
func secretPath(address string) int {
	for _, start := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"} {
		if strings.HasPrefix(address, start) {
			return len(start)
		}
	}
	return 0
}
