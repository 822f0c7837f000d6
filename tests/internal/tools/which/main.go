// Which prints the path of each pinned tool that it is given, after building the ones that are not cached.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/tfadapt/tfadapt/tests/internal/tools"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := tools.Pinned(name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}
