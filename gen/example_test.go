package gen_test

import (
	"fmt"
	"log"

	"github.com/tfadapt/tfadapt/gen"
)

func Example() {
	// `tfadapt dump` and `terraform providers schema -json` both write this form.
	const dump = `{"format_version": "1.0", "provider_schemas": {"example.com/acme/shop": {"resource_schemas": {
		"shop_order": {"block": {"attributes": {"item": {"type": "string", "required": true}}}}}}}}`

	out, err := gen.Generate(gen.Input{
		Settings: gen.File{Name: "tfadapt.yaml", Data: []byte("format: 1\nname: shop\n")},
		Dump:     gen.File{Name: "provider-schema.json", Data: []byte(dump)},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range out.Files {
		fmt.Println(file.Name)
	}
	fmt.Println(out.Report.Changes[0].Kind, out.Report.Changes[0].Token)
	// Output:
	// config_gen.go
	// order_gen.go
	// package_gen.go
	// schema.json
	// added shop:index/order:Order
}
