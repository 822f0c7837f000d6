package model

import (
	"regexp"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// credentialName goes by the end of a name, so that token_url, password_file and secret_name are no credentials.
var credentialName = regexp.MustCompile(`(^|_)(` +
	`password|passwd|passphrase|secret|token|credentials?|jwt|apikey|secret_id|connection_string|` +
	`(access|account|api|app|auth|client|license|private|secret|signing)_key` +
	`)(_(base64|contents?|data|json|pem))?$`)

// isCredential reports whether the name of a provider's setting says that it is one. Many providers do not mark theirs
// as sensitive, because Terraform never saves a provider's settings. Pulumi does.
func isCredential(f *Field) bool {
	return f.Type.Kind == adapter.StringKind && credentialName.MatchString(f.Name)
}
