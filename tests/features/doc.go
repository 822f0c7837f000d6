// Package features tests settings, hooks and the newer parts of the Terraform protocol with real providers.
package features
