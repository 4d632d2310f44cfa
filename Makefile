VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= /usr/local
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
# The corpora of `make bench` and `make ranker`; see docs/benchmarks.md.
export HASHLIGHT_DATA ?= $(abspath ../shared/data)
# `make bench BENCH=Ingest` runs the benchmarks that match.
BENCH ?= .
FUZZTIME ?= 2m
GOLANGCI_LINT ?= bin/golangci-lint

# Builds, linters and tests that share these settings share their compiled packages.
export GOFLAGS := -trimpath
export CGO_ENABLED := 0
WASM := GOOS=wasip1 GOARCH=wasm
BUILD_SYNCD := go build -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: run build install dist generate ranker FORCE
.PHONY: lint layers test go-test wasm-test package-test fuzz soak bench go-bench

run: build
	bin/syncd serve $(ARGS)

build: bin/syncd

bin/syncd: web FORCE
	$(BUILD_SYNCD) -o $@ ./syncd

bin/hashlight.wasm: FORCE
	$(WASM) go build -buildmode=c-shared -ldflags '-s -w' -o $@ ./wasm

install: bin/syncd
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/syncd '$(DESTDIR)$(PREFIX)/bin/syncd'

dist:
	rm -rf dist
	$(MAKE) web-dist $(PLATFORMS:%=dist/hashlight-%)
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) hashlight-* > SHA256SUMS

# Windows unpacks a .tar.gz too.
dist/hashlight-%: web
	mkdir -p $@
	GOOS=$(firstword $(subst -, ,$*)) GOARCH=$(lastword $(subst -, ,$*)) $(BUILD_SYNCD) -o $@/ ./syncd
	cp -R README.md CHANGELOG.md docs $@
	tar -czf $@.tar.gz -C dist $(@F)
	rm -r $@

generate:
	go generate ./...

ranker: build
	bin/syncd ranker $(foreach name,congress everyday spanish crisis topics,$(HASHLIGHT_DATA)/$(name).jsonl.gz) \
		--examples 300000 --epochs 12 -o shared/rank/builtin.weights

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# The linter takes the module's exports for unused.
lint: $(GOLANGCI_LINT) layers web-lint
	go vet ./...
	$(WASM) go vet ./shared/... ./wasm
	$(GOLANGCI_LINT) run ./...
	$(WASM) $(GOLANGCI_LINT) run --disable unused ./wasm

# shared/ imports nothing from the other folders, even in its tests.
layers:
	imports=$$(go list -deps -test ./shared/...) && ! echo "$$imports" | grep -E '^hashlight/(syncd|wasm|web)'

test: lint go-test wasm-test web-test package-test

go-test:
	CGO_ENABLED=1 go test -race ./...

wasm-test:
	GOOS=js GOARCH=wasm go test -exec $(shell go env GOROOT)/lib/wasm/go_js_wasm_exec ./shared/...

# These see the last commit, not the working tree.
package-test:
	.ci/package-test

fuzz:
	git grep '^func Fuzz' -- '*_test.go' | sed -E 's|(.*)/[^/]*:func ([A-Za-z]*).*|\1 \2|' | while read -r folder target; do \
		go test ./$$folder -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	done

soak: web
	go test ./syncd/systemtest -run Soak -v -timeout 0 -soak 20m

# Both halves run, even if the first misses a target.
bench:
	$(MAKE) --keep-going go-bench bench-web

go-bench: build
	go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -p 1 -timeout 0 ./...

include web/web.mk
