package cliconfig

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"
)

// A node is a setting or a block. A block's labels are blocks inside it, so HCL and JSON give the same tree.
type node struct {
	key string
	// at is the file and, where the parser gives it, the line.
	at       string
	values   []string
	children []node
}

// find returns the children that have a key.
func (n node) find(key string) []node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child node) bool { return child.key != key })
}

// texts returns all the values of a setting.
func (n node) texts(key string) (values []string) {
	for _, child := range n.find(key) {
		values = append(values, child.values...)
	}
	return values
}

// text returns the last value of a setting, or nothing.
func (n node) text(key string) string {
	values := n.texts(key)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// parse reads the first version of HCL, which these files still use, or JSON. The parser's own messages quote the
// text, which may be a token, so only the line is passed on.
func parse(file string, data []byte) (root node, err error) {
	invalid := func(at string) error {
		return fmt.Errorf("%s: this is not valid HCL or JSON; check that quotes and braces are closed", at)
	}
	defer func() {
		if recover() != nil { // The library panics on some malformed strings and numbers.
			err = invalid(file)
		}
	}()
	const mostBrackets = 10_000 // The parser recurses without limit.
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > mostBrackets {
		return node{}, fmt.Errorf("%s: the file has more than the limit of %d blocks and lists", file, mostBrackets)
	}
	tree, err := hcl.ParseBytes(data)
	if position := new(parser.PosError); errors.As(err, &position) {
		return node{}, invalid(place(file, position.Pos.Line))
	} else if err != nil {
		return node{}, invalid(file)
	}
	root.add(file, tree.Node)
	return root, nil
}

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (n *node) add(file string, value ast.Node) {
	switch value := value.(type) {
	case *ast.LiteralType:
		n.values = append(n.values, fmt.Sprint(value.Token.Value()))
	case *ast.ListType:
		for _, item := range value.List {
			n.add(file, item)
		}
	case *ast.ObjectType:
		n.add(file, value.List)
	case *ast.ObjectList:
		for _, item := range value.Items {
			parent := n
			for _, key := range item.Keys {
				parent.children = append(parent.children, node{key: fmt.Sprint(key.Token.Value()), at: place(file, key.Pos().Line)})
				parent = &parent.children[len(parent.children)-1]
			}
			parent.add(file, item.Val)
		}
	}
}
