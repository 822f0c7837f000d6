// Package docs tests `tfadapt docs` and `tfadapt sdk` on real providers' docs, with the real compilers and the real engine.
package docs
