package provider

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// A note is kept among the documents, so that moving it to one changes only state.
const noteKind = "document"

type note struct {
	Text string `json:"text"`
}

func noteResource(release Release) *schema.Resource {
	r := &schema.Resource{
		Description: "A line of text. It can be moved to a depot_document.",
		Schema: map[string]*schema.Schema{
			"name": nameSchema(),
			"text": {Type: schema.TypeString, Required: true, Description: "What the note says."},
		},
		Importer:    &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		ReadContext: operation(readNote),
		CreateContext: operation(func(ctx context.Context, d *schema.ResourceData, s store) error {
			name, text := d.Get("name").(string), d.Get("text").(string)
			// Providers log in both of these ways, and with no care for secrets.
			tflog.Debug(ctx, "Pinning up a note", map[string]any{"text": text})
			log.Printf("[DEBUG] The note says %s", text)
			if s.drill("create") == "garble" {
				text = strings.ToUpper(text)
			}
			if err := s.create(noteKind, name, note{text}); err != nil {
				return err
			}
			d.SetId(name)
			return cmp.Or(d.Set("text", text), s.mishap(ctx, "create", text))
		}),
		UpdateContext: operation(func(_ context.Context, d *schema.ResourceData, s store) error {
			return s.write(noteKind, d.Id(), note{d.Get("text").(string)})
		}),
		DeleteContext: operation(func(ctx context.Context, d *schema.ResourceData, s store) error {
			return s.remove(ctx, noteKind, d.Id())
		}),
	}
	if release < 2 {
		r.Schema["author"] = &schema.Schema{Type: schema.TypeString, Optional: true, Description: "Who wrote it."}
	}
	return r
}

func readNote(ctx context.Context, d *schema.ResourceData, s store) error {
	var n note
	found, err := s.read(ctx, noteKind, d.Id(), &n)
	if err != nil {
		return err
	}
	if !found {
		d.SetId("")
		return nil
	}
	return cmp.Or(d.Set("name", d.Id()), d.Set("text", n.Text))
}

func noteDataSource() *schema.Resource {
	return &schema.Resource{
		Description: "Reads a note.",
		Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true, Description: "The note to read."},
			"text": {Type: schema.TypeString, Computed: true, Description: "What the note says."},
		},
		ReadContext: operation(func(ctx context.Context, d *schema.ResourceData, s store) error {
			name := d.Get("name").(string)
			d.SetId(name)
			if err := readNote(ctx, d, s); err != nil || d.Id() != "" {
				return err
			}
			return fmt.Errorf("there is no note %q", name)
		}),
	}
}
