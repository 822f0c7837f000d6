package plugin

import (
	"os"
	"runtime"
	"time"
)

// startUp is about as long as the plugin has work for several threads: keys, handshakes and starting the provider.
const startUp = 250 * time.Millisecond

// ballast is never touched, and so takes no memory. It makes the collector wait for that much more garbage, which
// spares a small heap most collections and costs a large one nothing.
var ballast []byte

// tuneForRelaying sets Go's runtime for a process that only passes messages between two others. Each message goes
// through several goroutines, and waking another thread for each costs more than the work itself.
func tuneForRelaying() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	ballast = make([]byte, 8<<20)
	runtime.KeepAlive(ballast)
}
