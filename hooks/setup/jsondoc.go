package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// jsonDoc is a JSON file that can be edited without changing any other byte.
// What is added follows the file's own indentation and line ends.
type jsonDoc struct {
	root     hujson.Value
	source   []byte
	bom      []byte
	newline  string // empty in a file that is all on one line
	indentBy string
}

// maxNesting keeps the parser, which recurses, well within its stack.
const maxNesting = 100_000

// parseJSON reads a file that holds one object. An empty file counts as one.
func parseJSON(content []byte, comments bool) (*jsonDoc, error) {
	source := text.TrimBOM(content)
	doc := &jsonDoc{bom: content[:len(content)-len(source)], newline: userfile.LineEnd(source), indentBy: "  "}
	if len(bytes.TrimSpace(source)) == 0 {
		source = []byte("{}" + doc.newline)
	}
	if err := checkEncoding(source); err != nil {
		return nil, err
	}
	if bytes.Count(source, []byte("["))+bytes.Count(source, []byte("{")) > maxNesting {
		return nil, fmt.Errorf("it has more than %d lists and objects", maxNesting)
	}
	var err error
	if doc.root, err = hujson.Parse(source); err != nil {
		return nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := doc.root.Value.(*hujson.Object)
	switch {
	case !ok:
		return nil, errors.New("it does not hold a JSON object")
	case !comments && !doc.root.IsStandard():
		return nil, errors.New("it has a comment or a trailing comma, for which the agent ignores the whole file")
	case len(object.Members) > 0:
		before := string(object.Members[0].Name.BeforeExtra)
		if doc.indentBy = before[len(strings.TrimRight(before, " \t")):]; !strings.Contains(before, "\n") {
			doc.newline, doc.indentBy = "", ""
		}
	}
	doc.source = source
	return doc, nil
}

func checkEncoding(content []byte) error {
	if bytes.IndexByte(content, 0) >= 0 {
		return errors.New("it is not UTF-8 text (was it saved as UTF-16?)")
	}
	return nil
}

func (d *jsonDoc) bytes() []byte { return slices.Concat(d.bom, d.root.Pack()) }

// line returns the line that a value was read from.
func (d *jsonDoc) line(v *hujson.Value) int {
	return 1 + bytes.Count(d.source[:v.StartOffset], []byte("\n"))
}

// member returns an object's member, adding it with the given JSON if it is
// absent. Of two with one name it returns the last, which is the one that counts.
func (d *jsonDoc) member(object *hujson.Value, depth int, name, initial string) *hujson.Value {
	members := object.Value.(*hujson.Object).Members
	for i := range slices.Backward(members) {
		if members[i].Name.Value.(hujson.Literal).String() == name {
			return &members[i].Value
		}
	}
	d.append(object, depth, name, initial)
	return values(object)[len(members)]
}

// append adds valid JSON to the end of an array, or under a name to an object.
func (d *jsonDoc) append(container *hujson.Value, depth int, name, value string) {
	indent := strings.Repeat(d.indentBy, depth+1)
	if d.newline != "" {
		var laidOut bytes.Buffer
		_ = json.Indent(&laidOut, []byte(value), indent, d.indentBy) // the value is one of our constants
		value = strings.ReplaceAll(laidOut.String(), "\n", d.newline)
	}
	added, _ := hujson.Parse([]byte(value))

	// Comments at the container's end stay with what they follow.
	others, end := values(container), closingSpace(container)
	comments, space := splitSpace(*end)
	before := hujson.Extra(comments + d.breakAfter(comments) + indent)
	if len(others) == 0 {
		space = d.newline + strings.Repeat(d.indentBy, depth)
	} else if others[len(others)-1].AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // keeps the trailing comma
	}
	*end = hujson.Extra(space)

	switch c := container.Value.(type) {
	case *hujson.Array:
		added.BeforeExtra = before
		c.Elements = append(c.Elements, added)
	case *hujson.Object:
		if d.newline != "" {
			added.BeforeExtra = hujson.Extra(" ")
		}
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: added})
	}
}

func (d *jsonDoc) breakAfter(comments string) string {
	if d.newline == "" && comments != "" {
		return "\n"
	}
	return d.newline
}

// drop removes the elements or members whose values match, keeping the comments
// around them, and reports whether there were any.
func drop(container *hujson.Value, match func(*hujson.Value) bool) bool {
	dropped := false
	for i, v := range slices.Backward(values(container)) {
		if match(v) {
			dropAt(container, i)
			dropped = true
		}
	}
	return dropped
}

func dropAt(container *hujson.Value, i int) {
	all := values(container)
	comments, _ := splitSpace(*spaceBefore(container, i))
	next := closingSpace(container)
	if i < len(all)-1 {
		next = spaceBefore(container, i+1)
	} else if i > 0 && all[i].AfterExtra == nil {
		comments, all[i-1].AfterExtra = string(all[i-1].AfterExtra)+comments, nil // or it would be a trailing comma
	}
	if strings.Contains(comments, "//") && !bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) {
		comments += "\n"
	}
	*next = hujson.Extra(comments + string(*next))
	switch c := container.Value.(type) {
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	}
}

// values returns an array's elements or the values of an object's members.
func values(container *hujson.Value) []*hujson.Value {
	var all []*hujson.Value
	switch c := container.Value.(type) {
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, &c.Elements[i])
		}
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, &c.Members[i].Value)
		}
	}
	return all
}

func spaceBefore(container *hujson.Value, i int) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.Members[i].Name.BeforeExtra
	}
	return &container.Value.(*hujson.Array).Elements[i].BeforeExtra
}

func closingSpace(container *hujson.Value) *hujson.Extra {
	if object, ok := container.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}

// splitSpace cuts the white space off the end of what lies between two tokens.
func splitSpace(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), " \t\r\n")
	return comments, string(extra[len(comments):])
}
