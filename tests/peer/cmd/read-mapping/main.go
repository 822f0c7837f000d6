// Read-mapping decodes a reply to GetMapping from standard input as `pulumi convert` does, with the bridge's own code.
// It prints a line for each property of a resource or data source: the token, the Terraform path, the Pulumi name,
// and whether a list shows as its one element.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

func main() {
	var mapping info.MarshallableProvider
	if err := json.NewDecoder(os.Stdin).Decode(&mapping); err != nil {
		log.Fatal(err)
	}
	p := mapping.Unmarshal()
	list("config ", p.P.Schema(), p.Config)
	for name, r := range p.Resources {
		list(string(r.Tok)+" ", p.P.ResourcesMap().Get(name).Schema(), r.Fields)
	}
	for name, d := range p.DataSources {
		list(string(d.Tok)+" ", p.P.DataSourcesMap().Get(name).Schema(), d.Fields)
	}
}

func list(prefix string, schemas shim.SchemaMap, overrides map[string]*info.Schema) {
	for name, schema := range schemas.Range {
		override := overrides[name]
		fmt.Println(prefix+name, tfbridge.TerraformToPulumiNameV2(name, schemas, overrides), tfbridge.IsMaxItemsOne(schema, override))
		if block, ok := schema.Elem().(shim.Resource); ok {
			if override != nil && override.Elem != nil {
				override = override.Elem
			}
			var inner map[string]*info.Schema
			if override != nil {
				inner = override.Fields
			}
			list(prefix+name+".", block.Schema(), inner)
		}
	}
}
