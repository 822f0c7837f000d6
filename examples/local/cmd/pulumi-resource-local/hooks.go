package main

import (
	"context"

	"github.com/tfadapt/tfadapt/generated/local"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

var fileHooks = adapter.On(adapter.Hooks[local.File]{BeforeCheck: protectSecrets})

// protectSecrets keeps a file that holds a secret from other users. The provider's own default is 0777.
func protectSecrets(_ context.Context, file *local.File) error {
	if adapter.IsNull(file.FilePermission) && (adapter.IsSecret(file.Content) || adapter.IsSecret(file.ContentBase64)) {
		file.FilePermission = adapter.StringOf("0600")
	}
	return nil
}
