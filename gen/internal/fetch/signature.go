package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

const tampered = "it may have been tampered with, so nothing was installed. Tell whoever runs the registry or mirror"

type signingKey struct {
	Armor string `json:"ascii_armor"`
}

// verifySignature returns the ID of the key that signed a checksum list. Many providers have outlived their keys, so
// one that has expired still counts, as it does for OpenTofu.
func verifySignature(list, signature []byte, keys []signingKey) (signer string, expired bool, err error) {
	var ring openpgp.EntityList
	for _, key := range keys {
		// A key that cannot be read signs nothing, and another may be the right one.
		if entities, err := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armor)); err == nil {
			ring = append(ring, entities...)
		}
	}
	entity, err := openpgp.CheckDetachedSignature(ring, bytes.NewReader(list), bytes.NewReader(signature), nil)
	// The library looks at dates only once the signature has been found right.
	expired = entity != nil && (errors.Is(err, pgperrors.ErrKeyExpired) || errors.Is(err, pgperrors.ErrSignatureExpired))
	if err != nil && !expired {
		return "", false, fmt.Errorf("the signature of the checksum list is not valid for the registry's keys (%w); %s", err, tampered)
	}
	return entity.PrimaryKey.KeyIdString(), expired, nil
}

// parseChecksums reads what sha256sum prints, as a zh hash for each file.
func parseChecksums(list []byte) map[string]string {
	checksums := map[string]string{}
	for line := range strings.Lines(string(list)) {
		sum, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if hash := "zh:" + strings.ToLower(sum); hashForm.MatchString(hash) {
			checksums[strings.TrimLeft(file, " *")] = hash
		}
	}
	return checksums
}
