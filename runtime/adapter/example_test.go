package adapter_test

import (
	"encoding/json"
	"fmt"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/generated/tls"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func Example() {
	request := tls.CertRequest{
		Subject: adapter.ListOf(adapter.ObjectOf(tls.CertRequest_Subject{CommonName: adapter.StringOf("example.com")})),
	}
	fmt.Println(adapter.First(request.Subject).CommonName.Get())

	// What is absent reads as null, at any depth.
	fmt.Println(adapter.IsNull(adapter.First(tls.CertRequest{}.Subject).CommonName))
	// Output:
	// example.com
	// true
}

func ExampleSecret() {
	pet := random.Pet{Keepers: adapter.MapOf(map[string]adapter.String{
		"team":  adapter.StringOf("search"),
		"token": adapter.Secret(adapter.StringOf("hunter2")),
	})}
	fmt.Println(pet.Keepers)
	fmt.Println(pet.Keepers.At("token"), pet.Keepers.At("token").Get())

	_, err := json.Marshal(pet)
	fmt.Println(err != nil)
	// Output:
	// {["team":"search" "token":[secret]]}
	// [secret] hunter2
	// true
}

func ExampleEqual() {
	a, b := adapter.StringOf("a"), adapter.StringOf("b")
	fmt.Println(adapter.Equal(adapter.SetOf(a, b), adapter.SetOf(b, adapter.Secret(a))))
	fmt.Println(adapter.Equal(adapter.ObjectOf(random.Pet{Prefix: a}), adapter.ObjectOf(random.Pet{Prefix: b})))
	// Output:
	// true
	// false
}
