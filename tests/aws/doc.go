// Package aws tests the plugin of examples/aws, and others for the same provider, against moto.
package aws
