package adopt

import (
	"fmt"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// place is a field that holds objects, and the token that their type was published under.
type place struct {
	entry *model.Entry
	field *model.Field
	path  string
	token model.Token
}

func (p place) object() *model.Object { return p.field.Type.Leaf().Object }

// nameTypes names the types whose default names are not the published ones. Places come parents first.
func (a *adopter) nameTypes() {
	users, wrong := map[model.Token][]place{}, map[model.Token]bool{}
	for _, p := range a.places {
		users[p.token] = append(users[p.token], p)
		wrong[p.token] = wrong[p.token] || p.object().Token != p.token
	}
	var renamed place
	shapes := model.PulumiShapes()
	for _, p := range a.places {
		shared := len(users[p.token]) > 1
		// A type's default name follows its parent's, so it waits a pass. One name for many must come to all at once.
		if !wrong[p.token] || !shared && p.entry == renamed.entry && strings.HasPrefix(p.path, renamed.path+".") {
			continue
		}
		name := p.token.Name()
		if string(p.token) != fmt.Sprintf("%s:%s/%s:%[3]s", a.spec.Name, p.entry.Token.Module(), name) {
			name = string(p.token)
		}
		a.edit(p.entry, func(ed *editor) {
			ed.editField(p.field, p.path, func(fe *fieldEditor) {
				switch first := users[p.token][0]; {
				case shared && shapes.Of(first.object()) != shapes.Of(p.object()):
					fe.report(differs, fmt.Sprintf("shared the type %s with %q in %s, which now has another shape",
						p.token, first.path, first.entry), "", "")
				case fill(ed, &fe.given.TypeName, name):
					if !shared {
						renamed = p
					}
				case p.object().Token != p.token:
					fe.report(differs, "has another `typeName` in your settings", "typeName", fmt.Sprintf("%q", name))
				}
			})
		})
	}
}
