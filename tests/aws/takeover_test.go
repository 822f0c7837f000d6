package aws_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var problems strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &problems)
	}
	return string(out)
}

const takeoverMain = `package main

import (
	generated "example.com/aws/generated"
	"github.com/tfadapt/tfadapt/examples/takeover"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() { plugin.Main(&generated.Package, plugin.WithHooks(takeover.Hooks()...)) }
`

// The plugin has only what the program needs, which keeps its build short.
const takeoverInclude = `include: [aws_iam_role, aws_iam_role_policy, aws_sqs_queue, aws_sns_topic, aws_kms_key, aws_kms_alias, aws_vpc,
  aws_lb_target_group, aws_lambda_function]
`

// A published schema has this, and adopt copies it. The one here was rebuilt from the SDK, and has no language settings.
const takeoverLanguage = "language: {nodejs: {compatibility: tfbridge20}}\n"

func TestTakeover(t *testing.T) {
	t.Parallel()
	published := h.Shared(t, "published/aws/schema.json.gz")
	tfadapt, binary, repo := h.Build(t, "gen/cmd/tfadapt"), h.Provider(t, "aws", ""), t.TempDir()
	run(t, repo, nil, tfadapt, "init", ".", "--name", "aws", "--binary", binary, "--module", "example.com/aws", "--runtime", tools.Root())
	report := run(t, repo, nil, tfadapt, "adopt", "--schema", published)
	h.Contains(t, report, "Adopted 2333 of the 2333")
	settings := h.ReadFile(t, repo+"/tfadapt.yaml")
	h.Contains(t, settings, "\ngoPackages: services\n")
	if size := len(settings + h.ReadFile(t, repo+"/tfadapt.types.yaml")); size > 300_000 {
		t.Errorf("the settings have %d bytes", size)
	}
	run(t, repo, nil, tfadapt, "generate")
	comparison := run(t, repo, nil, "python3", h.Shared(t, "compare-schemas.py"), published, "generated/schema.json")
	for what, least := range map[string]float64{
		"resource present": 1, "function present": 1, "enum present": 1, "union-typed input": 1, "property type": 0.999, "required flag": 1,
	} {
		counts := regexp.MustCompile(what + ` +(\d+)/(\d+)`).FindStringSubmatch(comparison)
		kept, _ := strconv.ParseFloat(counts[1], 64)
		if all, _ := strconv.ParseFloat(counts[2], 64); kept < least*all {
			t.Error(counts[0])
		}
	}

	h.Copy(t, filepath.Join(tools.Root(), "examples", "takeover", "decisions.yaml"), repo+"/decisions.yaml")
	settings = strings.Replace(settings, "imports: [", "imports: [decisions.yaml, ", 1)
	h.WriteFile(t, repo+"/tfadapt.yaml", settings+takeoverInclude+takeoverLanguage)
	h.WriteFile(t, repo+"/cmd/pulumi-resource-aws/main.go", takeoverMain)
	run(t, repo, nil, tfadapt, "generate")
	run(t, repo, nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "./cmd/pulumi-resource-aws")
	modules := h.NodeModules(t, "@pulumi/aws@7.31.0")
	t.Run("types", func(t *testing.T) { checkTypes(t, repo, modules) })
	t.Run("deployment", func(t *testing.T) {
		deployPublished(t, h.Plugin{Name: "aws", Path: repo + "/pulumi-resource-aws"}.Serving(binary), modules)
	})
}

func checkTypes(t *testing.T, repo, modules string) {
	var spec schema.PackageSpec
	h.Must(t, json.Unmarshal([]byte(h.ReadFile(t, repo+"/generated/schema.json")), &spec))
	pkg, err := schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{AllowDanglingReferences: true})
	h.Must(t, err)
	files, err := nodejs.GeneratePackage("test", pkg, nil, nil, false, nil)
	h.Must(t, err)
	program := h.ReadFile(t, "testdata/program.ts")
	for name, paths := range map[string]h.Props{"published": {}, "ours": {"@pulumi/aws": h.List{"sdk"}}} {
		dir := t.TempDir()
		for path, data := range files {
			h.WriteFile(t, filepath.Join(dir, "sdk", path), string(data))
		}
		h.WriteFile(t, dir+"/program.ts", program)
		h.WriteFile(t, dir+"/wrong.ts", strings.Replace(program, `Effect: "Allow"`, `Effect: "Perhaps"`, 1))
		problems := h.TypeCheck(t, dir, modules, paths, "program.ts", "wrong.ts")
		h.Equal(t, "files with errors against the SDK that is "+name+":\n"+problems,
			regexp.MustCompile(`(?m)^\S+\.ts`).FindAllString(problems, -1), []string{"wrong.ts"})
	}
}

func deployPublished(t *testing.T, plugin h.Plugin, modules string) {
	motoEnv, address := h.StartMoto(t)
	aws := account{t, address}
	path := strings.Join([]string{filepath.Dir(plugin.Path), filepath.Dir(h.Tool(t, "pulumi")), os.Getenv("PATH")}, ":")
	env := append(append(append(h.Env(t), plugin.Env...), motoEnv...), "PATH="+path, "NODE_PATH="+modules)
	script, err := filepath.Abs("testdata/deploy.js")
	h.Must(t, err)
	dir := t.TempDir()
	type result struct {
		Changes map[string]int
		Outputs struct {
			Role, Grant, Queue, Alias, Group, Handler, Hash string
			Delay                                           any
			Tags                                            map[string]string
			IsArchive                                       bool
		}
	}
	deploy := func(args ...string) (r result) {
		h.Must(t, json.Unmarshal([]byte(run(t, dir, env, "node", append([]string{script}, args...)...)), &r))
		return r
	}
	iam := func(action string) string {
		body, _ := aws.do("iam", http.MethodPost, "/", "Version=2010-05-08&Action="+action)
		return body
	}
	functions := func() string {
		body, _ := aws.do("lambda", http.MethodGet, "/2015-03-31/functions", "")
		return body
	}

	first := deploy("up", "1")
	made := first.Outputs
	h.Equal(t, "changes", first.Changes, map[string]int{"create": 10})
	if names := made.Queue + " " + made.Alias; !regexp.MustCompile(`^jobs-\w{7}\.fifo alias/alias-\w{7}$`).MatchString(names) {
		t.Error(names)
	}
	h.Equal(t, "outputs", []any{made.Delay, made.IsArchive, made.Tags["team"], made.Grant}, []any{30.0, true, "search", made.Role})
	h.Contains(t, iam("GetRole&RoleName="+made.Role), "lambda.amazonaws.com", "search")
	h.Contains(t, functions(), made.Handler, made.Hash)

	second := deploy("up", "2")
	h.Equal(t, "changes", second.Changes, map[string]int{"update": 7, "same": 3})
	h.Contains(t, iam("GetRole&RoleName="+made.Role), "ec2.amazonaws.com", "maps")
	h.Contains(t, strings.Join(aws.elb("DescribeTargetGroupAttributes&TargetGroupArn="+url.QueryEscape(made.Group), "Value"), " "), "60")
	h.Contains(t, functions(), second.Outputs.Hash)
	h.Lacks(t, functions(), made.Hash)

	h.Equal(t, "changes", deploy("destroy", "2").Changes, map[string]int{"delete": 10})
	h.Lacks(t, iam("ListRoles")+functions(), made.Role, made.Handler)
	h.Equal(t, "target groups", aws.elb("DescribeTargetGroups", "TargetGroupName"), nil)
}
