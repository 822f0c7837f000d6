package script

import (
	"fmt"
	"hash/crc32"

	"github.com/zclconf/go-cty/cty"
)

// RawStamp returns private bytes that are not text, and that depend on all the calls that they have been through.
func RawStamp(private []byte, call string) []byte {
	return fmt.Appendf([]byte{0xff, 0}, "%s %x", call, crc32.ChecksumIEEE(private))
}

// StampKey is the key in the Framework's private state that holds a [FrameworkStamp].
const StampKey = "stamp"

// FrameworkStamp is like [RawStamp], but gives JSON.
func FrameworkStamp(old []byte, call string) []byte {
	return fmt.Appendf(nil, `"%s %x"`, call, crc32.ChecksumIEEE(old))
}

// IdentityType is the type of every identity.
var IdentityType = cty.Object(map[string]cty.Type{"call": cty.String, "serial": cty.Number, "aliases": cty.List(cty.String)})

// Identity returns the identity that goes with a state in the reply to a call. It changes with nearly every reply, so
// that a stale one shows.
func (r *Resource) Identity(call string, packedState []byte) cty.Value {
	sum := 0 // Not a hash, since the SDKs write the keys of a map in any order.
	for _, b := range packedState {
		sum += int(b)
	}
	aliases := &Field{Type: &Type{Kind: List, Elem: &Type{Kind: String}}}
	return cty.ObjectVal(map[string]cty.Value{
		"call":    cty.StringVal(call),
		"serial":  cty.NumberIntVal(int64(sum)),
		"aliases": r.Dice(fmt.Sprint(sum)).Served(aliases),
	})
}
