// Package runtime holds no code. Its packages serve generated adapters: start at plugin, or at provider for use from Go.
package runtime
