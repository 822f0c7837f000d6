package aws_test

import (
	"encoding/xml"
	"net/http"
	"strings"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

type permission struct {
	Protocol string   `xml:"ipProtocol"`
	From     int      `xml:"fromPort"`
	To       int      `xml:"toPort"`
	Ranges   []string `xml:"ipRanges>item>cidrIp"`
}

type describedGroup struct {
	Name        string       `xml:"groupName"`
	Description string       `xml:"groupDescription"`
	Ingress     []permission `xml:"ipPermissions>item"`
	Egress      []permission `xml:"ipPermissionsEgress>item"`
}

type ec2Reply struct {
	GroupID string         `xml:"groupId"`
	Group   describedGroup `xml:"securityGroupInfo>item"`
}

// callEC2 calls moto directly, as someone does who made an object without Pulumi.
func callEC2(t *testing.T, moto, query string) ec2Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, moto, strings.NewReader("Version=2016-11-15&"+query))
	h.Must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	// moto takes the service and region from the credential's scope, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/ec2/aws4_request, Signature=0")
	response, err := http.DefaultClient.Do(request)
	h.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", query, response.Status)
	}
	var reply ec2Reply
	h.Must(t, xml.NewDecoder(response.Body).Decode(&reply))
	return reply
}

func TestImportedCodeMakesTheSameSecurityGroupAnew(t *testing.T) {
	t.Parallel()
	env, moto := h.StartMoto(t)
	id := callEC2(t, moto, "Action=CreateSecurityGroup&GroupName=web&GroupDescription=servers").GroupID
	callEC2(t, moto, "Action=AuthorizeSecurityGroupIngress&GroupId="+id+"&IpPermissions.1.IpProtocol=tcp"+
		"&IpPermissions.1.FromPort=443&IpPermissions.1.ToPort=443&IpPermissions.1.IpRanges.1.CidrIp=10.0.0.0/8")
	original := callEC2(t, moto, "Action=DescribeSecurityGroups&GroupId.1="+id).Group
	if len(original.Ingress) != 1 || len(original.Egress) != 1 {
		t.Fatalf("want one ingress rule and the default egress in %+v", original)
	}

	s := h.NewStack(t, h.Example(t, "aws").With(env...).With("HTTP_PROXY="+moto))
	code, imported := s.Import(securityGroup, "web", id)
	h.Equal(t, "warnings", imported.Warnings, nil)
	h.Lacks(t, code, "region", "revokeRulesOnDelete", "tagsAll", "namePrefix", "prefixListIds", "self")
	s.Program(code).Preview("--expect-no-changes")

	s.Destroy().Expect(h.Ops{"web": "delete"})
	s.Up("--skip-preview").Expect(h.Ops{"web": "create"})
	newID := s.Export().Resource("web")["id"].(string)
	h.Equal(t, "the new group", callEC2(t, moto, "Action=DescribeSecurityGroups&GroupId.1="+newID).Group, original)
}
