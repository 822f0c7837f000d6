package docs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

// given is the value of all that an example leaves to its reader.
const given = "given"

// A world is what the examples of one provider run against.
type world struct {
	env []string
	// reset readies it for one run of an example.
	reset func(t *testing.T, hcl string)
	// impossible has, by example, a part of the error with which both hosts fail.
	impossible map[string]string
}

var longSleep = strings.NewReplacer("30s", "30ms", "60s", "60ms")

// deployExamples runs each YAML example under Pulumi and its HCL under OpenTofu, and compares what the provider gets.
func deployExamples(t *testing.T, r *repo, w world, least int) {
	plugin := h.Generate(t, h.Spec{Name: r.name})
	s := h.NewStack(t, plugin)
	env, empty := slices.Concat(s.Env, w.env), s.Export()
	deployed := 0
	for _, e := range r.examples("yaml", false) {
		if strings.Contains(string(e.HCL), "conninfo") {
			continue // PostgreSQL would connect to a server that is not ours.
		}
		t.Run(e.name, func(t *testing.T) {
			hcl := selfContained(t, longSleep.Replace(string(e.HCL)), r.name)
			tofu, byTofu, byPulumi := h.NewTofu(t, r.name, r.binary), newRecording(t), newRecording(t)
			for _, dir := range []string{tofu.Dir, s.Dir} {
				h.WriteFile(t, dir+"/note.txt", "A note.\n")
			}
			h.WriteFile(t, tofu.Dir+"/main.tf", hcl)
			tofu.Env = append(append(tofu.Env, w.env...), byTofu.env())
			w.reset(t, hcl)
			printed, tofuErr := tofu.Command("apply", "-auto-approve", "-parallelism=1").CombinedOutput()

			s.Env = append(slices.Clone(env), byPulumi.env())
			s.Restore(empty)
			w.reset(t, hcl)
			program := longSleep.Replace(string(e.Code["yaml"]))
			result := s.Program(program).Try("up", append(configFlags(t, program), "--parallel=1")...)

			if cause := w.impossible[e.name]; cause != "" {
				h.Fails(t, result.Err, cause)
				h.Contains(t, strings.Join(strings.Fields(string(printed)), " "), cause)
			} else if tofuErr != nil || result.Err != nil {
				t.Fatalf("OpenTofu: %v\n%s\nPulumi: %v\n%s", tofuErr, printed, result.Err, program)
			} else {
				deployed++
			}
			want := byTofu.configs(byPulumi)
			h.Equal(t, "configurations", byPulumi.configs(byTofu), want)
			if len(want) == 0 && !strings.Contains(hcl, "provider::") {
				t.Error("nothing was recorded")
			}
		})
	}
	atLeast(t, "examples that deploy", deployed, least)
}

// configFlags give a program the settings that it needs.
func configFlags(t *testing.T, program string) (flags []string) {
	var parsed struct {
		Configuration map[string]struct{ Default any }
	}
	h.Must(t, yaml.Unmarshal([]byte(program), &parsed))
	for name, setting := range parsed.Configuration {
		if setting.Default == nil {
			flags = append(flags, "--config", name+"="+given)
		}
	}
	return flags
}

func TestExamplesDeploy(t *testing.T) {
	t.Parallel()
	anywhere := world{reset: func(*testing.T, string) {}}
	t.Run("language", func(t *testing.T) { deployExamples(t, languageRepo(t), anywhere, 7) })
	t.Run("time", func(t *testing.T) { deployExamples(t, timeRepo(t), anywhere, 12) })
	t.Run("random", func(t *testing.T) { deployExamples(t, randomRepo(t), anywhere, 12) })
	t.Run("postgresql", func(t *testing.T) {
		pg := h.StartPostgres(t)
		deployExamples(t, postgresqlRepo(t), world{
			env: pg.Env(), reset: func(t *testing.T, hcl string) { resetPostgres(t, pg, hcl) },
			impossible: map[string]string{
				"resource_postgresql_security_label_1":   "pgaadauth",
				"resource_postgresql_replication_slot_1": "wal_level",
			},
		}, 24)
	})
}

var (
	roleUsed     = regexp.MustCompile(`\b(?:owner|role|grant_role) *= *"(\w+)"`)
	databaseUsed = regexp.MustCompile(`\bdatabase *= *"(\w+)"`)
)

// resetPostgres leaves only the roles, databases and tables that an example uses and does not make.
func resetPostgres(t *testing.T, pg *h.Postgres, hcl string) {
	do := func(statements ...string) {
		for _, statement := range statements {
			_, err := pg.Exec(statement)
			h.Must(t, err)
		}
	}
	forEach := func(query, statement string) {
		var names string
		h.Must(t, pg.QueryRow("SELECT coalesce(string_agg(name::text, ' '), '') FROM ("+query+") AS found (name)").Scan(&names))
		for name := range strings.FieldsSeq(names) {
			do(fmt.Sprintf(statement, name))
		}
	}
	const firstUserOID = "16384"
	forEach("SELECT datname FROM pg_database WHERE oid >= "+firstUserOID, "DROP DATABASE %q WITH (FORCE)")
	forEach("SELECT slot_name FROM pg_replication_slots", "SELECT pg_drop_replication_slot('%s')")
	forEach("SELECT pubname FROM pg_publication", "DROP PUBLICATION %q")
	forEach("SELECT nspname FROM pg_namespace WHERE oid >= "+firstUserOID+" OR nspname = 'public'", "DROP SCHEMA %q CASCADE")
	forEach("SELECT rolname FROM pg_roles WHERE oid >= "+firstUserOID, "DROP OWNED BY %[1]q; DROP ROLE %[1]q")
	do("CREATE SCHEMA public", "CREATE SCHEMA another_schema", "CREATE TABLE test ()", "CREATE TABLE another_schema.test ()")

	seen := map[string]bool{"postgres": true, "public": true}
	for _, match := range roleUsed.FindAllStringSubmatch(hcl, -1) {
		if isMade := regexp.MustCompile(`\bname *= *"` + match[1] + `"`).MatchString(hcl); !isMade && !seen[match[1]] {
			do(fmt.Sprintf("CREATE ROLE %q", match[1]))
		}
		seen[match[1]] = true
	}
	if match := databaseUsed.FindStringSubmatch(hcl); match != nil {
		do("CREATE DATABASE " + match[1])
		_, err := pg.Connect(t, match[1]).Exec("CREATE TABLE table1 (col1 int, col2 int); CREATE TABLE table2 ()")
		h.Must(t, err)
	}
}
