# The browser side. `web` needs only Go; the other targets need Node 20 or later.

ESBUILD := go tool esbuild --bundle --log-level=warning
# Pages import the SDK as hashlight.js, which stays a file of its own, beside its worker and module.
BUNDLE := $(ESBUILD) --minify --format=esm --target=chrome123,firefox128,safari17.5 \
	--loader:.html=copy '--external:*/hashlight.js'
WEB_EXT := NO_UPDATE_NOTIFIER=1 web/node_modules/.bin/web-ext --no-config-discovery
NODE_TOOLS := web/node_modules/.package-lock.json
# `make web-test SUITES=composer` runs one file of web/test.
SUITES ?= *

.PHONY: web web-pages web-extension web-package web-dist web-lint web-format web-suites web-test bench-web

# web/dist mirrors the server's URL paths. The service worker comes last, as it holds a checksum of the rest.
web: bin/hashlight.wasm web-pages
	cp bin/hashlight.wasm web/dist/sdk/
	$(BUNDLE) --outdir=web/dist web/composer/sw.ts \
		--define:RELEASE="'$$(cat web/dist/*.* web/dist/composer/* web/dist/sdk/* | cksum | tr ' ' -)'"

web-pages:
	rm -rf web/dist/*
	$(BUNDLE) --outdir=web/dist/sdk web/sdk/hashlight.ts web/sdk/worker.ts
	$(BUNDLE) --outdir=web/dist/composer web/composer/composer.ts web/composer/composer.css
	cp web/composer/index.html web/composer/app.webmanifest web/design/icon* web/dist/
	$(BUNDLE) --outdir=web/dist/admin web/admin/index.html web/admin/admin.ts web/admin/admin.css

# Unpacked extensions in web/build/chromium and web/build/firefox, which differ only in their manifests.
web-extension: build
	rm -rf web/build/chromium web/build/firefox
	$(BUNDLE) --outdir=web/build/chromium web/extension/pages.css web/extension/*.html
	$(BUNDLE) --outdir=web/build/chromium/scripts web/extension/popup.ts web/extension/options.ts
	$(BUNDLE) --outdir=web/build/chromium/scripts --format=iife web/extension/background.ts web/extension/content.ts
	cp -R web/dist/sdk web/design/icon* web/build/chromium/
	bin/syncd train --starter -o web/build/chromium/starter.model
	cp -R web/build/chromium web/build/firefox
	$(ESBUILD) --platform=node --outfile=web/build/manifest.cjs web/extension/manifest.ts
	node web/build/manifest.cjs chromium > web/build/chromium/manifest.json
	node web/build/manifest.cjs firefox > web/build/firefox/manifest.json

# The npm package, unpacked, in web/build/package.
web-package: web $(NODE_TOOLS)
	rm -rf web/build/package
	mkdir -p web/build/package
	cp web/dist/sdk/* web/sdk/package.json web/build/package/
	cp docs/sdk.md web/build/package/README.md
	cd web && npx tsc --project sdk/tsconfig.types.json --outDir build/package/types

web-dist: web-extension web-package
	mkdir -p dist
	for browser in chromium firefox; do \
		$(WEB_EXT) build --source-dir web/build/$$browser --artifacts-dir dist --overwrite-dest \
			--filename "hashlight-$$browser-{version}.zip" || exit; \
	done
	npm pack --silent --pack-destination dist ./web/build/package

$(NODE_TOOLS): web/package-lock.json
	cd web && npm ci --ignore-scripts --no-audit --no-fund

web-lint: $(NODE_TOOLS)
	cd web && npx tsc && npx oxlint --deny-warnings && npx prettier --log-level warn --check .

web-format: $(NODE_TOOLS)
	cd web && npx prettier --log-level warn --write .

web-suites: $(NODE_TOOLS)
	rm -rf web/build/test web/build/editors
	$(BUNDLE) --splitting --define:global=globalThis --outdir=web/build/editors web/test/editors/index.html web/test/editors/page.*
	$(ESBUILD) --platform=node --format=esm --packages=external --sourcemap=inline \
		--entry-names=[name] --outdir=web/build/test web/test/*.test.ts web/bench/*.bench.ts

web-test: web-extension web-package web-suites
	$(WEB_EXT) lint --source-dir web/build/firefox
	node --enable-source-maps --test --test-concurrency=1 --test-reporter=spec web/build/test/$(SUITES).test.js

bench-web: web-extension web-suites
	node --enable-source-maps --test-reporter=spec web/build/test/browser.bench.js
