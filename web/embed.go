// Package web holds the built pages, SDK and WebAssembly module, so that syncd is one file.
package web

import "embed"

// Dist has one folder, dist, which `make build` fills and which mirrors the server's URL paths.
//
//go:embed all:dist
var Dist embed.FS
