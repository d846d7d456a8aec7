# Every target installs what it needs, so a fresh clone needs only Go, Node.js and make.

VERSION ?= $(shell build/version.sh)
PREFIX  ?= $(HOME)/.local
TAGS    := production,webkit2_41
LDFLAGS := -X main.version=$(VERSION)
CLAUDE  := $(CURDIR)/build/pinned/node_modules/@anthropic-ai/claude-code/bin/claude.exe
LINTER  := build/tools/golangci-lint
WINRES  := build/tools/go-winres
BENCH   ?= .
SOAK    ?= .
SEED    ?= $(shell date +%s)

FRONTEND := frontend/node_modules/.package-lock.json
PINNED   := build/pinned/node_modules/.package-lock.json

GO_TESTS := ./backend/... ./build/... ./test/stored ./test/commands

ifeq ($(shell uname),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
export MACOSX_DEPLOYMENT_TARGET := 13.3
endif

.PHONY: run build page generate notices install uninstall package
.PHONY: test lint lint-go lint-page test-go test-page test-window cross bench soak

run: build $(PINNED)
	build/bin/sidenote demo --own-model --fallback "$(CLAUDE)" $(if $(VAULT),--vault "$(VAULT)")

build: page
	@build/setup.sh build
	go build $(TRIM) -tags $(TAGS) -ldflags '$(LDFLAGS)' -o build/bin/sidenote$(shell go env GOEXE) .

page: $(FRONTEND) generate
	cd frontend && npm run --silent build

generate:
	go run ./build/tsgen

notices: $(FRONTEND)
	@mkdir -p build/bin
	go run ./build/notices >build/bin/NOTICES.txt

# Distributed binaries contain no path of the checkout. Other builds share their cache with the tests.
install package: TRIM := -trimpath

install: build notices
	build/install.sh add "$(PREFIX)"

uninstall:
	build/install.sh remove "$(PREFIX)"

package: build notices $(WINRES)
	@build/setup.sh package
	build/package.sh $(VERSION) $(PACKAGES)

test: lint test-go test-page test-window cross

lint: lint-go lint-page

lint-go: $(LINTER)
	@build/setup.sh build
	$(LINTER) run --build-tags $(TAGS),soak

lint-page: $(FRONTEND)
	cd frontend && npm run --silent lint

test-go: $(PINNED)
	@build/setup.sh sandbox
	RAPID_SEED=1 go test -race -timeout 30m $(GO_TESTS)

test-page: $(FRONTEND)
	cd frontend && npm test --silent

test-window: build $(PINNED)
	@build/setup.sh test
	go test -count=1 -timeout 40m ./test/window/...

# With -trimpath it shares its cache with `make package`.
cross:
	GOOS=windows go vet -trimpath ./...
	GOOS=windows go vet -trimpath -tags production . ./backend/desktop
	GOOS=darwin go vet -trimpath ./...

bench: build $(PINNED)
	@build/setup.sh bench
	go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h ./test/bench

# In a namespace of its own, the soak can mount a small disk without being root.
soak: build $(PINNED)
	@build/setup.sh test
	go test -tags soak -exec 'unshare --map-root-user --mount' -v -count=1 -timeout 0 -run '$(SOAK)' ./test/soak -seed $(SEED) $(SOAKFLAGS)

$(FRONTEND): frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund

# The CLI's install script only links the binary for this system.
$(PINNED): build/pinned/package-lock.json
	cd build/pinned && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error
	node build/pinned/node_modules/@anthropic-ai/claude-code/install.cjs

$(LINTER):
	GOBIN="$(CURDIR)/build/tools" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0

$(WINRES):
	GOBIN="$(CURDIR)/build/tools" go install github.com/tc-hib/go-winres@v0.3.3
