package adapter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/generated/tls"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func TestNoVerbPrintsASecret(t *testing.T) {
	secret := adapter.StringOf("hunter2")
	dynamic, err := adapter.ParseDynamic([]byte(`{"hunter2": 1}`))
	if err != nil {
		t.Fatal(err)
	}
	request := tls.CertRequest{
		PrivateKeyPEM: adapter.Secret(secret),
		DNSNames:      adapter.ListOf(adapter.Secret(secret)),
		Subject:       adapter.Secret(adapter.ListOf(adapter.ObjectOf(tls.CertRequest_Subject{CommonName: secret}))),
	}
	for _, v := range []any{
		request, &request, adapter.State[tls.CertRequest]{Value: request}, adapter.Secret(dynamic), adapter.First(request.Subject),
		adapter.Secret(adapter.MapOf(map[string]adapter.String{"hunter2": secret})),
	} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
			if text := fmt.Sprintf(verb, v); strings.Contains(text, "hunter2") || !strings.Contains(text, "[secret]") {
				t.Errorf("%s prints %s", verb, text)
			}
		}
	}
}
