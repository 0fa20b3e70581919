package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"git-receipts/internal/files"
	"git-receipts/internal/text"
)

// Read parses the file at path. A missing file gives nil and no error.
func Read(path, name string) (*File, error) {
	data, err := files.Read(path, MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Parse reads a config file. Errors start with name and the line at fault.
func Parse(name string, data []byte) (*File, error) {
	// A checkout's line ends must not change what a check is.
	data = bytes.ReplaceAll(text.TrimBOM(data), []byte("\r\n"), []byte("\n"))
	if !utf8.Valid(data) {
		return nil, errorAt(name, lineAt(data, bytes.IndexRune(data, utf8.RuneError)), "the file is not UTF-8; save it as UTF-8")
	}
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return nil, errorAt(name, line, syntaxCause(err, data, line))
	}
	d := &decoder{source: scan(name, data)}
	file := d.file(value{d, nil, document})
	if d.err != nil {
		return nil, d.err
	}
	return file, nil
}

// syntaxCause names what a web page or a word processor puts into pasted text,
// which looks right and which the parser reports as bytes.
func syntaxCause(err error, data []byte, line int) string {
	if lines := bytes.Split(data, []byte("\n")); line <= len(lines) && strings.Contains(err.Error(), "U+") {
		if bytes.ContainsRune(lines[line-1], '\u00a0') {
			return "this line has a no-break space; type an ordinary one"
		} else if bytes.ContainsAny(lines[line-1], "“”‘’") {
			return "this line has curly quotes; type straight ones"
		}
	}
	return strings.TrimPrefix(err.Error(), "toml: ")
}

// decoder keeps the first fault that it meets.
type decoder struct {
	source *source
	err    error
}

func (d *decoder) file(top value) *File {
	if v := top.get("version"); v.data != nil && v.data != int64(Version) {
		v.fail("is %#v; this git-receipts reads the number %d, and a higher one needs an upgrade", v.data, Version)
	}
	top.table("version", "checks", "trust", "deploy")
	file := &File{
		Signers:     top.get("trust").table("signers").get("signers").path(),
		DeployHosts: top.get("deploy").table("hosts").get("hosts").list(),
	}
	checks := top.get("checks").table()
	for _, name := range d.source.keys("checks") {
		file.Checks = append(file.Checks, d.check(name, checks.get(name)))
	}
	return file
}

func (d *decoder) check(name string, v value) Check {
	if _, isTable := v.data.(map[string]any); !isTable {
		v.fail("is not a check; write [checks.NAME], and under it run = \"COMMAND\"")
	} else if err := ValidName(name); err != nil {
		v.fail("is misnamed: %v", err)
	}
	v.table("run", "paths", "rewrites", "env", "tools", "platforms", "setup", "timeout", "max_age")
	check := Check{
		Name: name, source: d.source,
		Run: v.get("run").text(), Setup: v.get("setup").text(),
		Paths: v.get("paths").list(), Rewrites: v.get("rewrites").list(),
		Env: v.get("env").list(), Tools: v.get("tools").list(), Platforms: v.get("platforms").list(),
		Timeout: v.get("timeout").duration(), MaxAge: v.get("max_age").duration(),
	}
	if check.Run == "" {
		v.fail("needs a command: run = \"COMMAND\"")
	}
	for _, variable := range check.Env {
		if strings.ContainsAny(variable, "=$* ") {
			v.get("env").fail("holds %q; it lists names of variables, such as \"GOFLAGS\"", variable)
		}
	}
	for _, platform := range check.Platforms {
		system, arch, _ := strings.Cut(platform, "/")
		notGos := []string{"", "macos", "mac", "osx", "ubuntu", "x86_64", "x64", "x86", "aarch64"}
		if slices.Contains(notGos, system) || slices.Contains(notGos, arch) || platform != strings.ToLower(platform) {
			v.get("platforms").fail("holds %q; a platform looks like \"linux/amd64\" or \"darwin/arm64\"", platform)
		}
	}
	return check
}

func notInName(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.:/", r)
}

// value is a part of the document; its data is nil if it is absent.
type value struct {
	decoder *decoder
	keys    []string
	data    any
}

func (v value) fail(format string, args ...any) {
	if d := v.decoder; d.err == nil {
		d.err = d.source.errorf(v.keys, "%s %s", strings.Join(v.keys, "."), fmt.Sprintf(format, args...))
	}
}

func (v value) get(key string) value {
	table, _ := v.data.(map[string]any)
	return value{v.decoder, slices.Concat(v.keys, []string{key}), table[key]}
}

// table checks that v is a table and, if known keys are given, has no others.
func (v value) table(known ...string) value {
	if _, ok := v.data.(map[string]any); !ok && v.data != nil {
		v.fail("must be a table")
	}
	if len(known) > 0 {
		for _, key := range v.decoder.source.keys(v.keys...) {
			if !slices.Contains(known, key) {
				v.get(key).fail("is an unknown key; the keys here are %s", strings.Join(known, ", "))
			}
		}
	}
	return v
}

func (v value) text() string {
	s, ok := v.data.(string)
	if !ok && v.data != nil {
		v.fail("must be a string in quotes")
	}
	return strings.TrimSpace(s)
}

func (v value) path() string {
	name := v.text()
	if name == "" {
		if v.data != nil {
			v.fail("is empty")
		}
		return ""
	}
	if name = path.Clean(name); !fs.ValidPath(name) || name == "." {
		v.fail("must name a file inside the repository")
	}
	return name
}

func (v value) list() []string {
	items, ok := v.data.([]any)
	var list []string
	for _, item := range items {
		s, _ := item.(string)
		list, ok = append(list, s), ok && s != ""
	}
	if !ok && v.data != nil {
		v.fail("must be a list of strings that are not empty, such as [\"a\", \"b\"]")
	}
	return list
}

func (v value) duration() time.Duration {
	if v.data == nil {
		return 0
	}
	s, _ := v.data.(string)
	d, err := parseDuration(strings.ReplaceAll(s, " ", ""))
	if err != nil || d <= 0 {
		v.fail("must be a length of time in quotes, such as \"90s\", \"10m\", \"12h\" or \"30d\"")
	}
	return d
}

// parseDuration is time.ParseDuration with days.
func parseDuration(s string) (time.Duration, error) {
	count, rest, hasDays := strings.Cut(s, "d")
	if !hasDays {
		return time.ParseDuration(s)
	}
	days, err := strconv.ParseUint(count, 10, 16)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(fmt.Sprintf("%dh%s", days*24, rest))
}
