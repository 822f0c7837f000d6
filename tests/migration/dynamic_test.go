package migration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// dynamic moves a stack between the dynamic bridge and plugins of tfadapt's.
type dynamic struct {
	*h.Stack
	t      *testing.T
	bridge h.Plugin
	// schemas are what `pulumi package get-schema` printed, by package.
	schemas map[string]string
}

func newDynamic(t *testing.T, binaries map[string]string) *dynamic {
	d := &dynamic{
		t: t, Stack: h.NewStack(t), schemas: map[string]string{}, bridge: h.Plugin{Name: "terraform-provider", Path: h.DynamicBridge(t)},
	}
	for name, binary := range binaries {
		d.schemas[name] = d.Run("package", "get-schema", d.bridge.Path, binary)
	}
	d.useBridge()
	return d
}

// useBridge declares the packages as `pulumi package add` does for a YAML program.
func (d *dynamic) useBridge() {
	for name, text := range d.schemas {
		var schema h.Props
		if err := json.Unmarshal([]byte(text), &schema); err != nil {
			d.t.Fatal(err)
		}
		h.WriteFile(d.t, filepath.Join(d.Dir, "sdks", name, name+".yaml"), h.JSON(h.Props{
			"packageDeclarationVersion": 1, "name": d.bridge.Name, "version": h.At(schema, "parameterization", "baseProvider", "version"),
			"parameterization": h.Props{"name": name, "version": schema["version"], "value": h.At(schema, "parameterization", "parameter")},
		}))
	}
	d.Use(d.bridge)
}

// leaveBridge takes away the bridge's plugin too: nothing may need it any more.
func (d *dynamic) leaveBridge(plugins ...h.Plugin) {
	if err := os.RemoveAll(filepath.Join(d.Dir, "sdks")); err != nil {
		d.t.Fatal(err)
	}
	d.Use(plugins...)
}

// expectEmpty requires a preview with no change and no warning.
func expectEmpty(t *testing.T, s *h.Stack) {
	t.Helper()
	h.Equal(t, "warnings", s.Preview("--expect-no-changes").Expect(nil).Warnings, nil)
}

const realProgram = `
resources:
  db:
    type: pulumi:providers:postgresql
    properties: {host: 127.0.0.1, port: PORT, superuser: true, username: postgres, password: "PASSWORD", sslmode: disable}
  pet:
    type: random:Pet
  password:
    type: random:Password
    properties: {length: 24, keepers: {pet_name: "${pet.id}"}}
  bytes:
    type: random:Bytes
    properties: {length: 16}
  shuffle:
    type: random:Shuffle
    properties: {inputs: [a, b, c], resultCount: 2}
  key:
    type: tls:PrivateKey
    properties: {algorithm: ECDSA, ecdsaCurve: P256}
  certificate:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 720
      earlyRenewalHours: 1
      allowedUses: [server_auth]
      subjects: [{commonName: "${pet.id}", streetAddresses: [High Street]}]
  role:
    type: postgresql:Role
    properties: {login: true, password: "${password.result}", connectionLimit: 5, roles: [], searchPaths: []}
    options: {provider: "${db}"}
  schema:
    type: postgresql:Schema
    properties: {name: ledger, owner: "${role.name}", database: postgres}
    options: {provider: "${db}"}
  grant:
    type: postgresql:Grant
    properties: {database: postgres, role: "${role.name}", schema: "${schema.name}", objectType: schema, privileges: [USAGE, CREATE]}
    options: {provider: "${db}"}
outputs:
  role: ${role.name}
  password: ${password.result}
`

func TestFromTheDynamicBridgeAndBack(t *testing.T) {
	t.Parallel()
	binaries := map[string]string{}
	for _, name := range []string{"random", "tls", "postgresql"} {
		binaries[name] = h.ForBridge(t, name)
	}
	pg, s := h.StartPostgres(t), newDynamic(t, binaries)
	s.Program(realProgram, "PORT", pg.Port, "PASSWORD", pg.Password).Up()
	made, before := s.Export(), s.Outputs()
	h.Contains(t, made.Text, "__pulumi_raw_state_delta", `"roleId"`)
	h.Equal(t, "a setting as JSON text", h.At(made.Resource("db"), "inputs", "superuser"), any("true"))

	var plain, adopted []h.Plugin
	for name := range binaries {
		plain = append(plain, h.Generate(t, h.Spec{Name: name}))
		adopted = append(adopted, h.Generate(t, h.Spec{
			Name: name, Files: map[string]string{"schema.json": s.schemas[name]}, Commands: [][]string{{"adopt", "--schema", "schema.json"}},
		}))
	}
	s.leaveBridge(plain...)
	expectEmpty(t, s.Stack)

	s.leaveBridge(adopted...)
	s.Edit("outputs:\n", "outputs:\n  roleId: ${role.roleId}\n").Preview().Expect(nil)
	s.Edit("connectionLimit: 5", "connectionLimit: 6").Edit("earlyRenewalHours: 1", "earlyRenewalHours: 2")
	s.Up().Expect(h.Ops{"role": "update", "certificate": "update"}).ExpectDiff("role", h.Diff{"connectionLimit": "update"})
	var limit int
	if err := pg.QueryRow("select rolconnlimit from pg_roles where rolname = $1", before["role"]).Scan(&limit); err != nil || limit != 6 {
		t.Errorf("the role that the bridge named has the limit %d: %v", limit, err)
	}
	before["roleId"] = before["role"]
	h.Equal(t, "outputs", s.Outputs(), before)
	s.Refresh("--expect-no-changes").Expect(nil)
	h.Lacks(t, s.Export().Text, "__pulumi_raw_state_delta")

	s.useBridge()
	expectEmpty(t, s.Stack)
	s.Edit("connectionLimit: 6", "connectionLimit: 7").Up().Expect(h.Ops{"role": "update"})
	h.Lacks(t, h.JSON(s.Export().Resource("role")), "__tfadapt")
	s.leaveBridge(adopted...)
	expectEmpty(t, s.Stack)
}
