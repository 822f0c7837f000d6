package server

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// GetSchema returns the generated package schema.
func (s *Server) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, fmt.Errorf("schema format %d is not supported", req.GetVersion())
	}
	schema, err := s.embedded(s.pkg.Schema)
	return &pulumirpc.GetSchemaResponse{Schema: schema}, err
}

// GetMappings names the Terraform provider that `pulumi convert` can map to this package.
func (s *Server) GetMappings(_ context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	if !s.maps(req.GetKey()) {
		return &pulumirpc.GetMappingsResponse{}, nil
	}
	return &pulumirpc.GetMappingsResponse{Providers: []string{s.pkg.Provider}}, nil
}

// GetMapping returns the generated mapping from Terraform's names.
func (s *Server) GetMapping(_ context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	if !s.maps(req.GetKey()) || req.GetProvider() != "" && req.GetProvider() != s.pkg.Provider {
		return &pulumirpc.GetMappingResponse{}, nil
	}
	mapping, err := s.embedded(s.pkg.Mapping)
	return &pulumirpc.GetMappingResponse{Provider: s.pkg.Provider, Data: []byte(mapping)}, err
}

func (s *Server) maps(key string) bool {
	return (key == "terraform" || key == "tf") && s.pkg.Mapping != nil
}

// embedded unpacks a generated JSON document, and gives it the version that the plugin was built with.
func (s *Server) embedded(gzipped *string) (string, error) {
	if gzipped == nil {
		return "", errors.New("the package has no schema; run `tfadapt generate`")
	}
	var text strings.Builder
	reader, err := gzip.NewReader(strings.NewReader(*gzipped))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil || s.version == s.pkg.Version {
		return text.String(), err
	}
	return withVersion(text.String(), s.version)
}

// withVersion sets the top-level version of a JSON document.
func withVersion(document, version string) (string, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &members); err != nil {
		return "", err
	}
	members["version"] = value.AppendString(nil, version)
	text, err := json.Marshal(members)
	return string(text), err
}
