// Package adapter is all that generated code imports: values, encoder tables and the calls behind each adapter.
//
// Programs use the values ([String], [List], [Object] and the rest), [Change] and [Hooks]. The tables ([Package],
// [Resource], [Function], [Encoder]) are for the generator to write and the runtime to read.
//
// The generic containers have no methods, because methods on them make a large provider build five times slower.
// Free functions such as [Items] and [IsNull] reach into them.
package adapter

// SupportsFormat1 is named by each package generated in format 1, so that a runtime too old for it does not compile.
const SupportsFormat1 = true
