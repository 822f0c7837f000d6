package aws_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const engineSettings = `
include:
  - resource.aws_lb_listener
  - resource.aws_lb_target_group
  - resource.aws_s3_object
  - resource.aws_subnet
  - resource.aws_vpc
resources:
  aws_s3_object:
    properties:
      source: {type: asset}
`

// These cases turn on what the engine does around the plugin's calls. They share one moto.
func TestUnderTheEngine(t *testing.T) {
	t.Parallel()
	env, url := h.StartMoto(t)
	env = append(env, "HTTP_PROXY=http://127.0.0.1:1")
	plugin := h.Generate(t, h.Spec{Name: "aws", Settings: engineSettings}).With(env...)
	for name, test := range map[string]func(*testing.T, h.Plugin, account){
		"a subnet goes before its VPC":           subnetGoesFirst,
		"a name prefix lets the create go first": targetGroupInUse,
		"a changed default tag is shown":         changedDefaultTag,
		"the provider's secrets stay secret":     secretSettings,
		"an asset is found under another TMPDIR": assetUnderAnotherTMPDIR,
	} {
		t.Run(name, func(t *testing.T) { test(t, plugin, account{t, url}) })
	}
	t.Run("a get is one import and one read", func(t *testing.T) { getOfAnACL(t, h.Example(t, "aws").With(env...)) })
}

func subnetGoesFirst(t *testing.T, plugin h.Plugin, aws account) {
	s := h.NewStack(t, plugin).Program(`
resources:
  vpc: {type: aws:Vpc, properties: {cidrBlock: 10.7.0.0/16, tags: {test: order}}}
  subnet: {type: aws:Subnet, properties: {vpcId: "${vpc.id}", cidrBlock: 10.7.1.0/24, tags: {test: order}}}
outputs:
  vpc: ${vpc.id}
`)
	expectReplaced := func(up *h.Result) {
		t.Helper()
		h.Equal(t, "steps", up.Order(),
			[]string{"delete-replaced subnet", "delete-replaced vpc", "create-replacement vpc", "create-replacement subnet"})
		const tagged = "&Filter.1.Name=tag:test&Filter.1.Value.1=order"
		want := []string{s.Outputs()["vpc"].(string)}
		h.Equal(t, "VPCs", aws.ec2("DescribeVpcs"+tagged, "vpcId"), want)
		h.Equal(t, "the subnets' VPCs", aws.ec2("DescribeSubnets"+tagged, "vpcId"), want)
	}
	s.Up()
	expectReplaced(s.Edit("10.7.0.0/16", "10.7.0.0/17").Up())

	// The plugin is not asked about the VPC here, and so has planned no new one.
	s.Edit("{type: aws:Vpc,", "{type: aws:Vpc, options: {deleteBeforeReplace: true},")
	expectReplaced(s.Up("--replace", "urn:pulumi:test::test::"+vpc+"::vpc"))
}

// A target group cannot be deleted while a listener forwards to it.
func targetGroupInUse(t *testing.T, plugin h.Plugin, aws account) {
	// The provider would wait half a minute for a load balancer of its own.
	network := aws.ec2("CreateVpc&CidrBlock=10.8.0.0/16", "vpcId")[0]
	subnet := aws.ec2("CreateSubnet&CidrBlock=10.8.1.0/24&VpcId="+network, "subnetId")[0]
	balancer := aws.elb("CreateLoadBalancer&Name=front&Subnets.member.1="+subnet, "LoadBalancerArn")[0]
	s := h.NewStack(t, plugin).Program(`
resources:
  group:
    type: aws:LbTargetGroup
    properties: {namePrefix: web-, port: 8080, protocol: HTTP, vpcId: NETWORK}
  listener:
    type: aws:LbListener
    properties:
      loadBalancerArn: "BALANCER"
      port: 80
      protocol: HTTP
      defaultActions: [{type: forward, targetGroupArn: "${group.arn}"}]
`, "NETWORK", network, "BALANCER", balancer)
	s.Up()
	up := s.Edit("8080", "9090").Up()
	h.Equal(t, "steps", up.Order(), []string{"create-replacement group", "update listener", "delete-replaced group"})
	h.Equal(t, "the groups' ports", aws.elb("DescribeTargetGroups", "Port"), []string{"9090"})
	forwarded := aws.elb("DescribeListeners&LoadBalancerArn="+balancer, "TargetGroupArn")
	h.Equal(t, "where the listener forwards", slices.Compact(forwarded), aws.elb("DescribeTargetGroups", "TargetGroupArn"))
}

// The tag is no input of the VPC, and a detailed diff can show only inputs as new values.
func changedDefaultTag(t *testing.T, plugin h.Plugin, aws account) {
	s := h.NewStack(t, plugin).Program(`
resources:
  tagging: {type: pulumi:providers:aws, properties: {defaultTags: [{tags: {colour: red}}]}}
  vpc: {type: aws:Vpc, properties: {cidrBlock: 10.9.0.0/16}, options: {provider: "${tagging}"}}
`)
	s.Up()
	s.Edit("colour: red", "colour: blue")
	for _, result := range []*h.Result{s.Preview(), s.Up()} {
		result.Expect(h.Ops{"vpc": "update"})
		h.Contains(t, result.Output, `tagsAll.colour: "red" => "blue"`)
		h.Lacks(t, result.Output, "- tagsAll")
	}
	id := s.Export().Resource("vpc")["id"].(string)
	h.Equal(t, "tags", aws.ec2("DescribeVpcs&VpcId.1="+id, "value"), []string{"blue"})

	// DiffConfig is shown no secrets, and the engine configures a provider that is the same from its old settings.
	s.Edit("colour: blue", "colour: {fn::secret: blue}").Up().Expect(nil)
	// The VPC stays as it is, but its outputs must be saved anew.
	s.Up().Expect(h.Ops{"vpc": "update"})
	h.Lacks(t, h.JSON(s.Export().Resource("vpc")), "blue")
	s.Preview().Expect(nil)
}

// The schema calls neither credential sensitive, and the program gives both in the clear.
func secretSettings(t *testing.T, plugin h.Plugin, aws account) {
	s := h.NewStack(t, plugin).Program(`
resources:
  tagging:
    type: pulumi:providers:aws
    properties:
      accessKey: hush-access
      secretKey: hush-key
      token: hush-token
      defaultTags: [{tags: {owner: {fn::secret: hush-owner}, floor: {fn::secret: "7"}}}]
  vpc: {type: aws:Vpc, properties: {cidrBlock: 10.10.0.0/16}, options: {provider: "${tagging}"}}
`)
	h.Lacks(t, s.Preview().Output+s.Up().Output, "hush")
	state := s.Export()
	h.Lacks(t, state.Text, "hush", `"floor": "7"`)
	h.Equal(t, "tags", len(aws.ec2("DescribeVpcs&VpcId.1="+state.Resource("vpc")["id"].(string), "value")), 2)
	s.Settled()
}

// A new content type makes the provider upload the source again.
func assetUnderAnotherTMPDIR(t *testing.T, plugin h.Plugin, aws account) {
	aws.do("s3", http.MethodPut, "/site", "")
	first := h.ShortTempDir(t)
	s := h.NewStack(t, plugin.With("TMPDIR="+first)).Program(`
resources:
  local: {type: pulumi:providers:aws, properties: {s3UsePathStyle: true}}
  page:
    type: aws:S3Object
    properties: {bucket: site, key: page, contentType: text/plain, source: {fn::stringAsset: hello}}
    options: {provider: "${local}"}
`)
	s.Up()
	h.Must(t, os.RemoveAll(first))
	s.Use(plugin.With("TMPDIR=" + h.ShortTempDir(t)))
	s.Edit("text/plain", "text/html").Up().Expect(h.Ops{"page": "update"}).ExpectDiff("page", h.Diff{"contentType": "update"})
	body, header := aws.do("s3", http.MethodGet, "/site/page", "")
	h.Equal(t, "body", body, "hello")
	h.Contains(t, header.Get("Content-Type"), "text/html")
	s.Preview().Expect(nil)
}

// A get with no arguments looks much like an import, which validates and plans many times to find its inputs.
func getOfAnACL(t *testing.T, plugin h.Plugin) {
	var rules h.List
	for i := range 10 {
		name := fmt.Sprint("rule", i)
		rules = append(rules, h.Props{
			"name": name, "priority": i, "action": h.Props{"count": h.Props{}}, "visibilityConfig": visibility(name),
			"statement": h.Props{"geoMatchStatement": h.Props{"countryCodes": h.List{"NZ"}}},
		})
	}
	created := h.Open(t, plugin, nil).Create(webACL, acl("allow", rules...))

	// The provider writes a file there for each value in each call.
	calls := t.TempDir()
	s := h.NewStack(t, plugin.With("TF_LOG_SDK_PROTO_DATA_DIR="+calls)).Program(`
resources:
  acl: {type: aws:Wafv2WebAcl, get: {id: "ACL"}}
`, "ACL", fmt.Sprintf("%s/%s/REGIONAL", created.ID, created.Outputs["name"]))
	read, _ := s.Preview().Step("acl").Outputs["rules"].(h.List)
	h.Equal(t, "rules", len(read), 10)
	for value, want := range map[string]int{
		"ImportResourceState_Response_ImportedResource_State": 1,
		"ReadResource_Request_CurrentState":                   1,
		"ValidateResourceTypeConfig_Request_Config":           0,
		"PlanResourceChange_Request_Config":                   0,
	} {
		files, err := filepath.Glob(filepath.Join(calls, "*_"+value+".*"))
		h.Must(t, err)
		h.Equal(t, "files of "+value, len(files), want)
	}
}
