PREFIX ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)

# Not every shell expands the tilde in PREFIX=~/.local.
TARGET = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
BIN := bin/git-receipts
GO := scripts/with-libgit2.sh go
LDFLAGS = -s -w -X main.version=$(VERSION) -extldflags=-static

.PHONY: all demo test test-real bench lint install uninstall dist docs clean

# The linker's scattered writes leave a file in small pages of the kernel's cache,
# from which it starts slower than a copy does.
all $(BIN):
	@$(GO) build -trimpath -ldflags '$(LDFLAGS)' -o bin/.linked ./cmd/git-receipts
	@cp bin/.linked bin/.copy && mv bin/.copy $(BIN)

demo: all
	@scripts/demo.sh $(BIN)

test:
	@scripts/tools.sh test
	$(GO) test ./...

# Drives the real agents, hook managers and a current git, which it downloads.
test-real:
	@scripts/tools.sh test
	EXTRA_TAGS=real scripts/with-real-tools.sh $(GO) test -count=1 -timeout 60m ./...

bench: all
	go run ./internal/bench $(BIN)

lint:
	@scripts/lint.sh

# Under sudo, install what the user built: root may have no Go, and has no caches.
install: $(if $(SUDO_USER),$(BIN),all)
	@scripts/stage.sh $(BIN) '$(TARGET)'

uninstall:
	@scripts/stage.sh --remove '$(TARGET)'

dist:
	@scripts/dist.sh '$(VERSION)'

# Rewrites the command reference and the man page from the command line's model.
docs:
	go test ./cmd/git-receipts -run TestManualIsCurrent -update-manual

clean:
	rm -rf bin dist
