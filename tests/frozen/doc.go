// Package frozen holds what users may have made with each released format: settings, dumps, locks, generated code,
// Go written against the API, a stack and saved states. Package compat tests that it still works.
//
// Nothing in a format's folder is ever changed
// or generated again. A new format gets a new folder.
package frozen
