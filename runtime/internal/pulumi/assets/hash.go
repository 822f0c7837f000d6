package assets

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"os"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Hash returns the hash of an asset's file, as Terraform's filesha256, filebase64sha256 or filemd5 would.
func Hash(path string, how adapter.Hash) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	if how.MD5 {
		digest = md5.New()
	}
	if _, err := io.Copy(digest, file); err != nil {
		return "", err
	}
	if how.Base64 {
		return base64.StdEncoding.EncodeToString(digest.Sum(nil)), nil
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}
