package script

// Prefix begins the Terraform type of each resource.
const Prefix = "dice_"

// Request is a line of the provider's journal.
type Request struct {
	Call, Type string
	// Config, Prior and Next are msgpack. Next is the proposed state of a plan, or the planned state of an apply.
	Config, Prior, Next []byte
	Private             []byte
	// Identity is msgpack: the current, prior or planned identity.
	Identity []byte
	// Returned and ReturnedIdentity are from the reply, and Failed says that it has an error.
	Returned, ReturnedIdentity []byte
	Failed                     bool
	// PlannedPrivate and Replace are the rest of a plan's reply. A path stops at a set.
	PlannedPrivate []byte
	Replace        [][]string
	// Saved is the JSON to upgrade from Version.
	Saved   []byte
	Version int64
}

// Batch returns the resources of count seeds.
func Batch(first, count int) (resources []*Resource) {
	for seed := range count {
		resources = append(resources, New(first+seed))
	}
	return resources
}
