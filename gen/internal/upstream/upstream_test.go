package upstream

import "testing"

func TestPagesAsEditorsSaveThem(t *testing.T) {
	for _, saved := range []string{"# A\n\nB\n", "# A\r\n\r\nB\r\n", "# A\r\rB\r", "\uFEFF# A\n\r\nB\r"} {
		page, err := NewPage("a.md", []byte(saved))
		if err != nil || page.Text != "# A\n\nB\n" {
			t.Errorf("%q gives %q, %v", saved, page.Text, err)
		}
	}
}
