package script

// Prefix begins the Terraform type of each resource.
const Prefix = "dice_"

// Request is a line of the provider's journal.
type Request struct {
	Call, Type string
	// Config, Prior and Next are msgpack. Next is the proposed state of a plan, or the planned state of an apply.
	Config, Prior, Next []byte
	Private             []byte
	// Returned is the state in the reply. PlannedPrivate and Replace are the rest of a plan's.
	Returned, PlannedPrivate []byte
	Replace                  []string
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
