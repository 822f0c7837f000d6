package aws_test

import (
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestNamesThatTheProviderRefuses(t *testing.T) {
	t.Parallel()
	env, _ := h.StartMoto(t)
	// The logical name and this separator are as long as a logical name of 29 characters with the usual one.
	settings := filepath.Join(t.TempDir(), "settings.yaml")
	separator := strings.Repeat("x", 30-len(h.LogicalName))
	h.WriteFile(t, settings, "format: 1\nname: aws\nresources:\n  aws_lb_target_group: {autoName: {separator: "+separator+"}}\n"+
		"  aws_iam_user: {autoName: {separator: ' '}}")
	const served = "aws_sns_topic,aws_sqs_queue,aws_kms_key,aws_kms_alias,aws_lb_target_group,aws_iam_user"
	c := h.Open(t, h.Any(t).With(env...).Add(t, h.Provider(t, "aws", ""), "--include", served, "--settings", settings), nil)
	key := c.Create("aws:index/kmsKey:KmsKey", nil)
	for token, test := range map[string]struct {
		inputs     h.Props
		start, end string
	}{
		"snsTopic:SnsTopic":           {h.Props{"fifoTopic": true}, "terraform-", ".fifo"},
		"sqsQueue:SqsQueue":           {h.Props{"fifoQueue": true}, "terraform-", ".fifo"},
		"kmsAlias:KmsAlias":           {h.Props{"targetKeyId": key.ID}, "alias/", ""},
		"lbTargetGroup:LbTargetGroup": {h.Props{"targetType": "lambda"}, "tf-", ""},
	} {
		object := c.Create("aws:index/"+token, test.inputs)
		if name := object.Outputs["name"].(string); !strings.HasPrefix(name, test.start) || !strings.HasSuffix(name, test.end) {
			t.Errorf("%s has the name %q", token, name)
		}
		h.Equal(t, "the next diff", c.Diff(object, test.inputs).Op, "same")
	}
	h.Contains(t, c.Create("aws:index/sqsQueue:SqsQueue", nil).Outputs["name"].(string), h.LogicalName+"-")

	// A user must have a name, and a stack may insist on its own.
	_, err := c.TryCreate("aws:index/iamUser:IamUser", h.Props{"path": "/"}, h.Options{})
	h.Fails(t, err, `"`+h.LogicalName+" ", "is automatic", "autoName")
	enforced := &pulumirpc.CheckRequest_AutonamingOptions{Mode: pulumirpc.CheckRequest_AutonamingOptions_ENFORCE, ProposedName: "mine"}
	_, err = c.TryCreate("aws:index/sqsQueue:SqsQueue", h.Props{"fifoQueue": true}, h.Options{Autonaming: enforced})
	h.Fails(t, err, `"mine" is automatic`)
}
