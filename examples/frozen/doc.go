// Package frozen holds what users may have made with each released format, and tests that it still works: settings,
// dumps, locks, generated code, Go written against the API, and a stack. Nothing in a format's folder is ever changed
// or generated again. A new format gets a new folder.
package frozen
