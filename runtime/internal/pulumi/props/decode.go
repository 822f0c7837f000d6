package props

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Mode says what a Struct may hold beyond the inputs of today's schema.
type Mode uint8

// The modes. Zero takes a program's inputs and nothing else.
const (
	// Saved takes what an earlier release wrote: properties that are gone, and lists flattened the other way.
	Saved Mode = 1 << iota
	// Outputs takes computed properties too.
	Outputs
	// Config takes JSON text in place of anything but a string, and the engine's own keys.
	Config
)

// Decode reads properties as an object of type t. Sets keep the program's order, and absent blocks are null.
// What cannot be read is null too, and is named in the error, which is [diag.Problems].
func Decode(s *structpb.Struct, t *adapter.Type, mode Mode) (value.Value, error) {
	d := decoder{mode: mode}
	v := d.object(s, t)
	slices.SortFunc(d.problems, func(a, b diag.Problem) int { return cmp.Compare(a.Path, b.Path) })
	return v, d.problems.Err()
}

// DecodeLeniently reads what a Check has passed, perhaps that of an earlier release. What no longer fits is null.
func DecodeLeniently(s *structpb.Struct, t *adapter.Type, mode Mode) value.Value {
	d := decoder{mode: Saved | mode}
	return d.object(s, t)
}

// DecodeOutputs reads saved outputs as far as they fit t, and reports whether some have a shape that a program
// written for t does not expect.
func DecodeOutputs(s *structpb.Struct, t *adapter.Type) (v value.Value, outdated bool) {
	d := decoder{mode: Saved | Outputs}
	v = d.object(s, t)
	return v, d.reshaped || len(d.problems) > 0
}

type decoder struct {
	mode     Mode
	at       path.Path
	problems diag.Problems
	// secretAt is the length of the path to the outermost secret, below which keys are not shown. Zero is none.
	secretAt int
	// reshaped says that a list was found flattened the other way.
	reshaped bool
}

func (d *decoder) fail(format string, args ...any) value.Value {
	at := d.at
	if d.secretAt > 0 {
		at = at[:d.secretAt]
	}
	d.problems = append(d.problems, diag.Problem{Path: at.String(), Reason: fmt.Sprintf(format, args...)})
	return value.Value{}
}

func (d *decoder) object(s *structpb.Struct, t *adapter.Type) value.Value {
	v := types.Blank(t)
	unread := len(s.GetFields())
	for i := 0; i < len(t.Fields) && unread > 0; i++ {
		if p, ok := s.GetFields()[t.Fields[i].Pulumi]; ok && t.Fields[i].Pulumi != "" {
			v.Elems[i] = d.field(p, &t.Fields[i])
			unread--
		}
	}
	if unread == 0 {
		return v
	}
	for name, p := range s.GetFields() {
		switch {
		case types.Property(t, name) >= 0 || IsNull(p) || strings.HasPrefix(name, "__"):
		case d.mode&Config != 0 && len(d.at) == 0 && (name == "version" || name == "pluginDownloadURL"):
		case d.mode&Saved != 0:
			if i := Reshaped(t, name); i >= 0 && v.Elems[i].IsNull() {
				v.Elems[i] = d.field(p, &t.Fields[i])
				d.reshaped = true
			}
		default:
			d.at = append(d.at, path.Key(name))
			d.fail("unknown property%s", suggest(t, name))
			d.at = d.at[:len(d.at)-1]
		}
	}
	return v
}

// Reshaped returns the list or set field that had this name while it was flattened the other way, or -1.
func Reshaped(t *adapter.Type, name string) int {
	return slices.IndexFunc(t.Fields, func(f adapter.Field) bool {
		isSequence := f.Type.Kind == adapter.ListKind || f.Type.Kind == adapter.SetKind
		return isSequence && (pluralOf(f.Pulumi, name) || pluralOf(name, f.Pulumi))
	})
}

func pluralOf(singular, plural string) bool {
	return plural == singular+"s" || plural == singular+"es" || plural == strings.TrimSuffix(singular, "y")+"ies"
}

func suggest(t *adapter.Type, name string) string {
	best, nearest := "", 2+len(name)/4
	for i := range t.Fields {
		f := &t.Fields[i]
		distance := min(levenshtein.Distance(name, f.Pulumi, nil), levenshtein.Distance(name, f.Name(), nil))
		if distance < nearest && f.Pulumi != "" && !types.ComputedOnly(f) {
			best = f.Pulumi
			nearest = distance
		}
	}
	if best == "" {
		return "; remove it"
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

func (d *decoder) field(p *structpb.Value, f *adapter.Field) value.Value {
	if types.ComputedOnly(f) && d.mode&Outputs == 0 {
		if d.mode&Saved == 0 && !IsNull(p) {
			d.at = append(d.at, path.Key(f.Pulumi))
			d.fail("the provider sets this property; remove it from the inputs")
			d.at = d.at[:len(d.at)-1]
		}
		return value.Value{}
	}
	return d.child(path.Key(f.Pulumi), p, f.Type, f.Is)
}

// child reads what lies one step down. The flags are those of the field that the step names, if it names one.
func (d *decoder) child(step path.Step, p *structpb.Value, t *adapter.Type, is adapter.Flags) value.Value {
	d.at = append(d.at, step)
	p, secret := Unwrap(p)
	if d.mode&Config != 0 {
		var embedded bool
		p, embedded = Unwrap(fromText(p, t, is))
		secret = secret || embedded
	}
	secret = secret || is&adapter.Sensitive != 0
	if secret && d.secretAt == 0 {
		d.secretAt = len(d.at)
	}
	var v value.Value
	if d.isElement(p, t, is) {
		v = value.Value{Kind: types.ValueKind(t), Elems: []value.Value{d.value(p, t.Elem, is&types.OfLeaves)}}
	} else {
		v = d.value(p, t, is)
	}
	v.Secret = v.Secret || secret
	d.at = d.at[:len(d.at)-1]
	if d.secretAt > len(d.at) {
		d.secretAt = 0
	}
	return v
}

// isElement reports whether p stands for a list or set of one.
func (d *decoder) isElement(p *structpb.Value, t *adapter.Type, is adapter.Flags) bool {
	if t.Kind != adapter.ListKind && t.Kind != adapter.SetKind || IsNull(p) || isUnknown(p.GetStringValue()) {
		return false
	}
	if d.mode&Saved != 0 && !ShownAsArray(t.Elem) {
		d.reshaped = d.reshaped || (p.GetListValue() == nil) != (is&adapter.Flatten != 0)
		return p.GetListValue() == nil
	}
	return is&adapter.Flatten != 0
}

// ShownAsArray reports whether a value of type t may be a Pulumi array.
func ShownAsArray(t *adapter.Type) bool {
	return t.Kind == adapter.ListKind || t.Kind == adapter.SetKind || t.Kind == adapter.DynamicKind
}

// fromText parses the JSON text that SDKs and stack configuration give for provider settings.
func fromText(p *structpb.Value, t *adapter.Type, is adapter.Flags) *structpb.Value {
	if is&adapter.Flatten != 0 {
		t = t.Elem
	}
	text, isText := p.GetKind().(*structpb.Value_StringValue)
	switch {
	case !isText || t.Kind == adapter.StringKind:
		return p
	case text.StringValue == "" && t.Kind != adapter.DynamicKind:
		return nil
	case t.Kind == adapter.NumberKind && !strings.HasPrefix(text.StringValue, "{"):
		return p // As text it keeps every digit.
	}
	parsed := new(structpb.Value)
	if protojson.Unmarshal([]byte(text.StringValue), parsed) != nil {
		return p
	}
	return parsed
}

func (d *decoder) value(p *structpb.Value, t *adapter.Type, is adapter.Flags) value.Value {
	switch {
	case IsNull(p):
		return value.Value{}
	case isUnknown(p.GetStringValue()):
		return value.Value{Kind: value.Unknown}
	case IsAsset(p):
		return d.asset(p, t, is)
	case t.Kind == adapter.DynamicKind:
		return Untyped(p)
	case t.Kind == adapter.StringKind && is&adapter.JSON != 0 && Untyped(p).Kind.IsCollection():
		return jsonText(Untyped(p))
	case types.IsLeaf(t):
		return d.primitive(p, t)
	case types.HasFields(t) && p.GetStructValue() != nil:
		return d.object(p.GetStructValue(), t)
	case t.Kind == adapter.MapKind && p.GetStructValue() != nil:
		return keyed(value.Map, p.GetStructValue(), func(key string, p *structpb.Value) value.Value {
			return d.child(path.Key(key), p, t.Elem, is&types.OfLeaves)
		})
	case !ShownAsArray(t) || p.GetListValue() == nil:
		return d.misfit(p, t)
	}
	v := value.Value{Kind: types.ValueKind(t), Elems: make([]value.Value, len(p.GetListValue().GetValues()))}
	for i, item := range p.GetListValue().GetValues() {
		v.Elems[i] = d.child(path.Index(i), item, t.Elem, is&types.OfLeaves)
	}
	return v
}

func (d *decoder) primitive(p *structpb.Value, t *adapter.Type) value.Value {
	if v, ok := types.Convert(Untyped(p), t); ok {
		return v
	}
	return d.misfit(p, t)
}

func (d *decoder) misfit(p *structpb.Value, t *adapter.Type) value.Value {
	wanted := "an object"
	if ShownAsArray(t) {
		wanted = "a list"
	} else if !types.HasFields(t) {
		wanted = "a " + types.Name(t)
	}
	got := map[value.Kind]string{
		value.String: "a string", value.Number: "a number", value.Bool: "a bool", value.Tuple: "a list", value.Object: "an object",
	}[Untyped(p).Kind]
	return d.fail("expected %s, got %s", wanted, cmp.Or(got, "something else"))
}
