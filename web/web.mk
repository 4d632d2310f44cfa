# The browser side. `web` and `web-extension` need only Go; the other targets need Node 20 or later.

ESBUILD := go tool esbuild --bundle --log-level=warning
BUNDLE := $(ESBUILD) --minify --format=esm --target=chrome123,firefox128,safari17.5 \
	--loader:.html=copy --loader:.svg=copy --loader:.png=copy --loader:.webmanifest=copy
NODE_TOOLS := web/node_modules/.package-lock.json
# `make web-test SUITES=composer` runs one file of web/test.
SUITES ?= *

.PHONY: web web-pages web-lint web-format web-suites web-test

web: bin/hashlight.wasm web-pages
	mkdir -p web/dist/sdk
	cp bin/hashlight.wasm web/dist/sdk/

web-pages:
	rm -rf web/dist/*
	$(BUNDLE) --outdir=web/dist web/design/icon.svg
	$(if $(wildcard web/admin),$(BUNDLE) --outdir=web/dist/admin web/admin/index.html web/admin/admin.ts web/admin/admin.css)

$(NODE_TOOLS): web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund

web-lint: $(NODE_TOOLS)
	cd web && npx tsc && npx oxlint --deny-warnings && npx prettier --log-level warn --check .

web-format: $(NODE_TOOLS)
	cd web && npx prettier --log-level warn --write .

web-suites: $(NODE_TOOLS)
	rm -rf web/build/test
	$(ESBUILD) --platform=node --format=esm --packages=external --sourcemap=inline --outdir=web/build/test web/test/*.test.ts

web-test: build web-suites
	node --enable-source-maps --test --test-concurrency=1 --test-reporter=spec web/build/test/$(SUITES).test.js
