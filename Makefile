VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GO_BUILD := go build -trimpath
WASM := GOOS=wasip1 GOARCH=wasm
GOLANGCI_LINT ?= bin/golangci-lint

.PHONY: run build lint test go-test wasm-test bench generate FORCE

run: build
	bin/syncd serve $(ARGS)

build: bin/syncd

bin/syncd: web FORCE
	$(GO_BUILD) -ldflags '-s -w -X main.version=$(VERSION)' -o $@ ./syncd

bin/hashlight.wasm: FORCE
	$(WASM) $(GO_BUILD) -buildmode=c-shared -ldflags '-s -w' -o $@ ./wasm

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

generate:
	go generate ./...

lint: $(GOLANGCI_LINT) web-lint
	go vet ./...
	$(WASM) go vet ./shared/... ./wasm
	$(GOLANGCI_LINT) run ./...
	$(WASM) $(GOLANGCI_LINT) run ./wasm

test: lint go-test wasm-test web-test

go-test:
	go test -race ./...

wasm-test:
	GOOS=js GOARCH=wasm go test -exec $(shell go env GOROOT)/lib/wasm/go_js_wasm_exec ./shared/...

-include web/web.mk
