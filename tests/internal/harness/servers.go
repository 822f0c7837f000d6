//go:build unix

package harness

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "github.com/lib/pq" // The driver "postgres".

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

// Postgres is a running PostgreSQL that asks for passwords over TCP.
type Postgres struct {
	// DB is the superuser's connection to the database "postgres".
	*sql.DB
	Port string
	// Password is that of the superuser "postgres".
	Password string
}

// StartPostgres starts an empty PostgreSQL.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	dir, err := os.MkdirTemp("", "tfadapt-postgres") // Another user could not enter t.TempDir.
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	const version, nobody = "18.6", 65534
	var prefix string
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		// PostgreSQL refuses root, and the user "nobody" cannot read root's cache.
		prefix, user = filepath.Join(dir, "prefix"), &syscall.Credential{Uid: nobody, Gid: nobody}
		Must(t, tools.Install(prefix, "postgresql", version))
		Must(t, os.Chown(dir, nobody, nobody))
	} else {
		prefix = Conda(t, "postgresql", version)
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(prefix, "bin", name), append(args, "-D", "data")...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"TZ=GMT"}, &syscall.SysProcAttr{Credential: user}
		return cmd
	}

	pg := &Postgres{Port: freePort(t), Password: rand.Text()}
	WriteFile(t, filepath.Join(dir, "password"), pg.Password)
	initdb := command("initdb", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	server := start(t, command("postgres", "-h", "127.0.0.1", "-p", pg.Port, "-k", "", "-F"), syscall.SIGQUIT)
	pg.DB = pg.Connect(t, "postgres")
	server.await("PostgreSQL", func() bool { return pg.Ping() == nil })
	return pg
}

// Connect returns the superuser's handle on a database. It keeps no idle connection, which would hinder a drop.
func (pg *Postgres) Connect(t testing.TB, database string) *sql.DB {
	t.Helper()
	db, err := sql.Open("postgres", "postgres://postgres:"+pg.Password+"@127.0.0.1:"+pg.Port+"/"+database+"?sslmode=disable")
	Must(t, err)
	db.SetMaxIdleConns(0)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Env is all that the postgresql provider needs to connect.
func (pg *Postgres) Env() []string {
	return []string{"PGHOST=127.0.0.1", "PGPORT=" + pg.Port, "PGUSER=postgres", "PGPASSWORD=" + pg.Password, "PGSSLMODE=disable"}
}

// Kubernetes is a running API server with no nodes.
type Kubernetes struct {
	// URL is the server's, Token an administrator's, and CA the PEM that signs the server's certificate.
	URL, Token, CA string

	t      testing.TB
	client *http.Client
}

// StartKubernetes starts etcd and kube-apiserver.
func StartKubernetes(t testing.TB) *Kubernetes {
	t.Helper()
	etcd, apiserver := Conda(t, "etcd", "3.4.16")+"/bin/etcd", Conda(t, "kubernetes-server", "1.34.3")+"/bin/kube-apiserver"
	dir, port := t.TempDir(), freePort(t)
	store, peer := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t)
	server := Start(t, nil, etcd, "--data-dir=etcd", "--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	server.await("etcd", func() bool { return answers(store + "/health") })

	k := &Kubernetes{t: t, URL: "https://127.0.0.1:" + port, Token: rand.Text()}
	WriteFile(t, filepath.Join(dir, "tokens.csv"), k.Token+",admin,admin,system:masters\n")
	// The server makes its own key pair in cert-dir, and the key will do for service accounts too.
	server = Start(t, nil, apiserver, "--etcd-servers="+store, "--bind-address=127.0.0.1", "--secure-port="+port,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--cert-dir="+dir, "--token-auth-file="+dir+"/tokens.csv", "--service-account-issuer="+k.URL,
		"--service-account-key-file="+dir+"/apiserver.key", "--service-account-signing-key-file="+dir+"/apiserver.key")
	server.await("kube-apiserver", func() bool {
		ca, _ := os.ReadFile(filepath.Join(dir, "apiserver.crt"))
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(ca)
		k.CA, k.client = string(ca), &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
		ready, _ := k.Do(http.MethodGet, "/readyz", "")
		namespace, _ := k.Do(http.MethodGet, "/api/v1/namespaces/default", "")
		return ready == http.StatusOK && namespace == http.StatusOK
	})
	return k
}

// Env is all that the kubernetes provider needs to connect.
func (k *Kubernetes) Env() []string {
	return []string{"KUBE_HOST=" + k.URL, "KUBE_TOKEN=" + k.Token, "KUBE_CLUSTER_CA_CERT_DATA=" + k.CA}
}

// Do calls the API. A PATCH is a merge patch. The status is zero if there was no reply.
func (k *Kubernetes) Do(method, path, body string) (status int, reply Props) {
	request, err := http.NewRequest(method, k.URL+path, strings.NewReader(body))
	Must(k.t, err)
	request.Header.Set("Authorization", "Bearer "+k.Token)
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := k.client.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(&reply) // Health checks reply in plain text.
	return response.StatusCode, reply
}

// StartMoto starts a stand-in for AWS. It returns the variables that point the aws provider at it, and its URL.
func StartMoto(t testing.TB) (env []string, url string) {
	t.Helper()
	moto, port := Conda(t, "moto", "5.1.22", "flask", "flask-cors")+"/bin/moto_server", freePort(t)
	url = "http://127.0.0.1:" + port
	Start(t, nil, moto, "-H", "127.0.0.1", "-p", port).await("moto", func() bool { return answers(url + "/moto-api/") })
	return []string{"AWS_ENDPOINT_URL=" + url, "AWS_REGION=us-east-1"}, url
}

func answers(url string) bool {
	response, err := http.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err == nil && response.StatusCode == http.StatusOK
}
