package script

import "testing"

// Without bounds, the batch at 900000 has several resources with four levels of sets, and keeps the provider busy for minutes.
func TestBatchesAreOfLikeSize(t *testing.T) {
	total := func(first int) (sum int) {
		deepest := 0
		for _, r := range Batch(first, 150) {
			deepest = max(deepest, setDepth(r.Type))
			for _, step := range r.Steps {
				sum += weight(step.Config, r.Type)
			}
		}
		if deepest != 3 {
			t.Errorf("the batch at %d has %d levels of sets, want 3", first, deepest)
		}
		return sum
	}
	usual := total(0)
	for _, first := range []int{150, 900000} {
		if got := total(first); got > usual*3/2 {
			t.Errorf("the batch at %d weighs %d, and the first %d", first, got, usual)
		}
	}
}
