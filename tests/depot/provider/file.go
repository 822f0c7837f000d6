package provider

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// fileAttributes are the attributes of a depot_file that are stored as they are.
var fileAttributes = []string{"mode", "labels", "paths", "layout", "owner", "mirror"}

func fileResource(release Release) *schema.Resource {
	text := &schema.Schema{Type: schema.TypeString}
	blocks := func(description, attribute string, limitOne bool) *schema.Schema {
		s := &schema.Schema{Type: schema.TypeList, Optional: true, Description: description, Elem: &schema.Resource{
			Schema: map[string]*schema.Schema{
				attribute: {Type: schema.TypeString, Required: true},
				"comment": {Type: schema.TypeString, Optional: true},
			},
		}}
		if limitOne {
			s.MaxItems = 1
		}
		return s
	}
	r := &schema.Resource{
		Description: "A file with labels, owners and a mirror.",
		Schema: map[string]*schema.Schema{
			"name": nameSchema(),
			"content": {
				Type: schema.TypeString, Required: true, StateFunc: digest,
				Description: "The file's text. State holds only its SHA-256 digest.",
			},
			"mode":   {Type: schema.TypeString, Optional: true, Default: "0644", Description: "The file's permissions."},
			"labels": {Type: schema.TypeMap, Optional: true, Elem: text, Description: "Free-form labels."},
			"paths":  {Type: schema.TypeList, Optional: true, Elem: text, Description: "Where the file is linked, in order."},
			"layout": {
				Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Schema{Type: schema.TypeList, Elem: text},
				Description: "The column names of the file's one table.",
			},
			"owner":  blocks("Who answers for the file.", "email", release < 2),
			"mirror": blocks("Where a copy is kept.", "site", release >= 2),
		},
		Timeouts:      &schema.ResourceTimeout{Create: new(time.Minute), Delete: new(time.Minute)},
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: operation(createFile),
		ReadContext:   operation(readFile),
		UpdateContext: operation(updateFile),
		DeleteContext: operation(func(ctx context.Context, d *schema.ResourceData, s store) error {
			s.record("delete file %s timeout=%s", d.Id(), d.Timeout(schema.TimeoutDelete))
			return s.remove(ctx, "file", d.Id())
		}),
	}
	if release >= 2 {
		r.SchemaVersion = 1
		r.StateUpgraders = []schema.StateUpgrader{{
			Type:    fileResource(1).CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) { return state, nil },
		}}
	}
	return r
}

func digest(content any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content.(string)))) }

func fileOf(d *schema.ResourceData, content any) map[string]any {
	file := map[string]any{"content": content}
	for _, key := range fileAttributes {
		file[key] = d.Get(key)
	}
	return file
}

func createFile(ctx context.Context, d *schema.ResourceData, s store) error {
	name := d.Get("name").(string)
	s.record("create file %s timeout=%s", name, d.Timeout(schema.TimeoutCreate))
	// The plan holds the digest. SDKv2 finds the text itself in the plan's private bytes.
	if err := s.create("file", name, fileOf(d, d.Get("content"))); err != nil {
		return err
	}
	d.SetId(name)
	return s.mishap(ctx, "create", name)
}

func readFile(ctx context.Context, d *schema.ResourceData, s store) error {
	var file map[string]any
	found, err := s.read(ctx, "file", d.Id(), &file)
	if err != nil {
		return err
	}
	if !found {
		d.SetId("")
		return nil
	}
	err = cmp.Or(d.Set("name", d.Id()), d.Set("content", digest(file["content"])))
	for _, key := range fileAttributes {
		err = cmp.Or(err, d.Set(key, file[key]))
	}
	return err
}

// updateFile takes two steps, the content last, so that it can fail between them.
func updateFile(ctx context.Context, d *schema.ResourceData, s store) error {
	var old map[string]any
	if _, err := s.read(ctx, "file", d.Id(), &old); err != nil {
		return err
	}
	if err := s.write("file", d.Id(), fileOf(d, old["content"])); err != nil {
		return err
	}
	if err := s.mishap(ctx, "update", d.Id()); err != nil {
		return errors.Join(err, d.Set("content", digest(old["content"])))
	}
	if !d.HasChange("content") {
		return nil
	}
	return s.write("file", d.Id(), fileOf(d, d.Get("content")))
}
