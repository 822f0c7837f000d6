// Package adapter has the values and calls of generated adapters. It is all that generated code imports.
//
// # Values
//
// A generated struct holds [String], [Number], [Bool], [Dynamic], [List], [Set], [Map], [Object] and [Tuple]. Each may be
// null, unknown or secret. Functions make and read them:
//
//	config.Metadata = adapter.ListOf(adapter.ObjectOf(Metadata{Name: adapter.StringOf("web")}))
//	team := adapter.First(state.Metadata).Labels.At("team").Get()
//
// Lists, sets and objects have no methods, because methods on them make a large provider build five times slower.
//
// # Changes and hooks
//
// A generated adapter plans and applies a [Change], which gives a [State]. [On], [OnResources], [OnDataSource],
// [OnDataSources] and [OnConfigure] make hooks, which may call [ReadConfig], [Log] and [Warn].
//
// # Only for generated code
//
// Programs need nothing else here. The generator writes the tables, and the runtime reads them: [Package], [Resource],
// [Function], [Type], [Encoder], [Field], and the types and constants of their members. Generated methods call [Plan],
// [Apply], [Read], [Invoke] and [Find].
package adapter

// SupportsFormat1 is only for generated code. Each package in format 1 names it, so that a runtime too old for it does not compile.
const SupportsFormat1 = true
