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

	"github.com/tfadapt/tfadapt/internal/mapping"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// GetSchema returns the generated package schema.
func (s *Server) GetSchema(_ context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, fmt.Errorf("schema format %d is not supported", req.GetVersion())
	}
	if s.pkg.SchemaJSON != nil {
		schema, err := s.versioned(*s.pkg.SchemaJSON)
		return &pulumirpc.GetSchemaResponse{Schema: schema}, err
	}
	schema, err := s.unpacked(s.pkg.Schema)
	return &pulumirpc.GetSchemaResponse{Schema: schema}, err
}

// GetMappings names the Terraform provider that `pulumi convert` can map to this package.
func (s *Server) GetMappings(_ context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	if !isTerraform(req.GetKey()) {
		return &pulumirpc.GetMappingsResponse{}, nil
	}
	return &pulumirpc.GetMappingsResponse{Providers: []string{s.pkg.Provider}}, nil
}

// GetMapping returns the mapping from Terraform's names.
func (s *Server) GetMapping(_ context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	if !isTerraform(req.GetKey()) || req.GetProvider() != "" && req.GetProvider() != s.pkg.Provider {
		return &pulumirpc.GetMappingResponse{}, nil
	}
	if s.pkg.Mapping != nil {
		data, err := s.unpacked(s.pkg.Mapping)
		return &pulumirpc.GetMappingResponse{Provider: s.pkg.Provider, Data: []byte(data)}, err
	}
	data, err := mapping.JSON(s.pkg, s.version)
	return &pulumirpc.GetMappingResponse{Provider: s.pkg.Provider, Data: data}, err
}

func isTerraform(key string) bool { return key == "terraform" || key == "tf" }

// unpacked is [Server.versioned] for a gzipped document.
func (s *Server) unpacked(gzipped *string) (string, error) {
	if gzipped == nil {
		return "", errors.New("the package has no schema; run `tfadapt generate`")
	}
	var text strings.Builder
	reader, err := gzip.NewReader(strings.NewReader(*gzipped))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil {
		return "", err
	}
	return s.versioned(text.String())
}

// versioned gives a generated JSON document the version that the plugin was built with.
func (s *Server) versioned(document string) (string, error) {
	if s.version == s.pkg.Version {
		return document, nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &members); err != nil {
		return "", err
	}
	members["version"] = value.AppendString(nil, s.version)
	text, err := json.Marshal(members)
	return string(text), err
}
