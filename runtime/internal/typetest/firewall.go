package typetest

import "github.com/tfadapt/tfadapt/runtime/adapter"

// Firewall is a resource with one attribute or block of each common kind, and FirewallRule is its block.
var (
	FirewallRule = Object(
		Field("name", String, adapter.Optional), Field("port", Number, adapter.Optional),
		Field("cidrs", Set(String), adapter.Optional), Field("arn", String, adapter.Computed),
	)
	Firewall = Object(
		Field("id", String, adapter.Computed), Field("ready", Bool, adapter.Computed),
		Field("any", Dynamic, adapter.Optional), Field("tags", Map(String), adapter.Optional),
		Field("tags_all", Map(String), adapter.Computed), Field("order", List(String), adapter.Optional),
		Field("rules", Set(FirewallRule), adapter.Optional|adapter.Block),
		Field("main", List(FirewallRule), adapter.Optional|adapter.Block|adapter.Flatten),
	)
)
