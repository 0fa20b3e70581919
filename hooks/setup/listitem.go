package setup

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// listItem is one string in a list under "plugins", in a YAML or TOML file.
//
// Neither format's library can write a file back byte for byte. So an edit is
// tried at each place where it might belong, and is accepted only if the file
// then parses to what it did before, with just that item more or less.
type listItem struct {
	syntax
	key, item string
	onlyJoin  bool // leave an absent or empty list as it is
}

const pluginsKey = "plugins"

// syntax is a file format.
type syntax interface {
	parse(content []byte) (map[string]any, error)
	// insertions lists the ways to put an item first in plugins.key.
	insertions(key, item string) []rewrite
}

// rewrite replaces one match of a pattern with a regexp template.
type rewrite struct{ pattern, template string }

func (l listItem) add(content []byte) ([]byte, error) {
	rest, list, err := l.split(content)
	if err != nil || slices.Contains(list, any(l.item)) || l.onlyJoin && len(list) == 0 {
		return content, err
	}
	return l.try(content, l.insertions(l.key, l.item), rest, append([]any{l.item}, list...), "add %q to")
}

func (l listItem) remove(content []byte) ([]byte, error) {
	if !strings.Contains(string(content), l.item) {
		return content, nil
	}
	rest, list, err := l.split(content)
	at := slices.Index(list, any(l.item))
	if err != nil || at < 0 {
		return content, err
	}
	item := `["']?` + regexp.QuoteMeta(l.item) + `["']?`
	removals := []rewrite{{`(?m)^[ \t]*(- +)?` + item + `,?[ \t]*(\r?\n|\z)`, ""}, {item + `, ?`, ""}, {`, ?` + item, ""}, {`(- +)?` + item, ""}}
	return l.try(content, removals, rest, slices.Delete(list, at, at+1), "remove %q from")
}

// try returns the first rewriting of content that holds the wanted settings.
func (l listItem) try(content []byte, rewrites []rewrite, wantRest map[string]any, wantList []any, action string) ([]byte, error) {
	body := text.TrimBOM(content)
	bom := content[:len(content)-len(body)]
	for _, r := range rewrites {
		pattern, template := regexp.MustCompile(r.pattern), strings.ReplaceAll(r.template, "\n", userfile.LineEnd(body))
		for _, match := range pattern.FindAllSubmatchIndex(body, maxTries) {
			edited := slices.Concat([]byte{}, bom, body[:match[0]], pattern.Expand(nil, []byte(template), body, match), body[match[1]:])
			rest, list, err := l.split(edited)
			if err == nil && reflect.DeepEqual(rest, wantRest) && slices.EqualFunc(list, wantList, reflect.DeepEqual) {
				return edited, nil
			}
		}
	}
	return nil, fmt.Errorf("its layout is unusual: "+action+" %s.%s by hand", l.item, pluginsKey, l.key)
}

// maxTries bounds the places at which one rewrite is tried.
const maxTries = 200

// split parses a file into the list and everything else.
func (l listItem) split(content []byte) (rest map[string]any, list []any, err error) {
	if err := checkEncoding(content); err != nil {
		return nil, nil, err
	}
	if rest, err = l.parse(text.TrimBOM(content)); err != nil {
		return nil, nil, err
	}
	table, ok := rest[pluginsKey].(map[string]any)
	if !ok && rest[pluginsKey] != nil {
		return nil, nil, fmt.Errorf("%s is not a table", pluginsKey)
	}
	if list, ok = table[l.key].([]any); !ok && table[l.key] != nil {
		return nil, nil, fmt.Errorf("%s.%s is not a list", pluginsKey, l.key)
	}
	if delete(table, l.key); len(table) == 0 {
		delete(rest, pluginsKey)
	}
	if len(rest) == 0 {
		rest = nil
	}
	return rest, list, nil
}

// atEnd adds lines to the end of a file, whether or not it ends in a newline.
func atEnd(lines string) []rewrite {
	return []rewrite{{`(\A|\n)\z`, "${1}" + lines}, {`\z`, "\n" + lines}}
}

type tomlSyntax struct{}

func (tomlSyntax) parse(content []byte) (settings map[string]any, err error) {
	err = toml.Unmarshal(content, &settings)
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		err = fmt.Errorf("it is not TOML: line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return settings, err
}

func (tomlSyntax) insertions(key, item string) []rewrite {
	open, item := key+`["']?\s*=\s*\[`, `"`+item+`"`
	assignment := key + " = [" + item + "]"
	return slices.Concat([]rewrite{
		{`(` + open + `)(\s*\])`, "${1}" + item + "${2}"},
		{open + `[^\n"']*\n([ \t]+)`, "${0}" + item + ",\n${1}"},
		{open, "${0}" + item + ", "},
		{`(?m)^[ \t]*\[\s*plugins\s*\][^\r\n]*`, "${0}\n" + assignment},
		{`(?m)^plugins\.`, "plugins." + assignment + "\n${0}"},
		{`(?m)^plugins\s*=\s*\{`, "${0} " + assignment + ","},
		{`\A\z`, "[plugins]\n" + assignment + "\n"},
	}, atEnd("\n[plugins]\n"+assignment+"\n"))
}

type yamlSyntax struct{}

func (yamlSyntax) parse(content []byte) (map[string]any, error) { return userfile.DecodeYAML(content) }

func (yamlSyntax) insertions(key, item string) []rewrite {
	const (
		blankLines = `[ \t]*(?:#[^\r\n]*)?(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*\r?\n`
		noValue    = `(?:[ \t]+(?:null|~|\{\}))?((?:[ \t]+#[^\r\n]*)?)`
	)
	open := key + `["']?:`
	return slices.Concat([]rewrite{
		{`(` + open + `\s*\[)(\s*\])`, "${1}" + item + "${2}"},
		{open + `\s*\[`, "${0}" + item + ", "},
		{open + blankLines + `([ \t]*- +)`, "${0}" + item + "\n${1}"},
		{`(` + open + `)` + noValue, "${1} [" + item + "]${2}"},
		{`(?m)^plugins:` + blankLines + `( +)`, "${0}" + key + ": [" + item + "]\n${1}"},
		{`(?m)^plugins:` + noValue, "plugins:${1}\n  " + key + ": [" + item + "]"},
		{`(?m)^plugins:\s*\{`, "${0}" + key + ": [" + item + "], "},
	}, atEnd("plugins:\n  "+key+":\n    - "+item+"\n"))
}
