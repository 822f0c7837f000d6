package aws_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// account calls moto directly, to set up and to inspect what the provider works on.
type account struct {
	t   *testing.T
	url string
}

// do makes a request that must succeed. Moto checks no signature, but finds the service's name in it.
func (a account) do(service, method, path, form string) (body string, header http.Header) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.url+path, strings.NewReader(form))
	h.Must(a.t, err)
	request.Header.Set("Authorization",
		"AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	if form != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultClient.Do(request)
	h.Must(a.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	h.Must(a.t, err)
	if response.StatusCode != http.StatusOK {
		a.t.Fatalf("%s %s %s: %s\n%s", method, path, form, response.Status, text)
	}
	return string(text), response.Header
}

// ec2 calls an action, with its parameters as a query, and returns the text of each of the reply's elements of a name.
func (a account) ec2(action, element string) []string {
	a.t.Helper()
	body, _ := a.do("ec2", http.MethodPost, "/", "Version=2016-11-15&Action="+action)
	return elements(body, element)
}

// elb is like ec2, for load balancers.
func (a account) elb(action, element string) []string {
	a.t.Helper()
	body, _ := a.do("elasticloadbalancing", http.MethodPost, "/", "Version=2015-12-01&Action="+action)
	return elements(body, element)
}

func elements(xml, name string) (texts []string) {
	for _, match := range regexp.MustCompile("<"+name+">([^<]*)</").FindAllStringSubmatch(xml, -1) {
		texts = append(texts, match[1])
	}
	return texts
}
