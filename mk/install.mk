# `make install`, `make uninstall` and `make deb`.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/karat

OPEN := [(]
# With the files outside docs/ that its pages link to.
LINKED = $(shell grep -ohE '\]$(OPEN)\.\./[A-Za-z0-9_./-]+' docs/*.md | cut -c6- | sort -u | xargs -I{} find {} -type f)
MANUAL = $(sort $(wildcard README.md CHANGELOG.md docs/*.md docs/*.png docs/*/*.png) $(LINKED))
COMPLETION = $(DATADIR)/bash-completion/completions/karat
MAN_PAGE = $(DATADIR)/man/man1/karat.1

.PHONY: install uninstall deb

# Nothing that depends on PREFIX is kept in $(BUILD), so `sudo make install` writes nothing there.
install: $(BUILD)/karat install-library ## install under PREFIX (/usr/local); takes DESTDIR
	install -D -m 755 $(BUILD)/karat "$(DESTDIR)$(BINDIR)/karat"
	install -D -m 644 packaging/karat.bash "$(DESTDIR)$(COMPLETION)"
	install -D -m 644 /dev/null "$(DESTDIR)$(MAN_PAGE)"
	packaging/make-man $(BUILD)/karat $(VERSION) "$(DOCDIR)" > "$(DESTDIR)$(MAN_PAGE)"
	@for page in $(MANUAL); do install -D -m 644 $$page "$(DESTDIR)$(DOCDIR)/$$page" || exit; done

uninstall: uninstall-library ## remove what `install` put under the same PREFIX
	rm -f "$(DESTDIR)$(BINDIR)/karat" "$(DESTDIR)$(COMPLETION)" "$(DESTDIR)$(MAN_PAGE)"
	@for page in $(MANUAL); do rm -f "$(DESTDIR)$(DOCDIR)/$$page"; done
	@[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete

deb: ## build a Debian package, build/karat_VERSION_ARCH.deb
	@ci/install-packages build deb
	+@$(SUBMAKE) pack-deb

.PHONY: pack-deb
pack-deb:
	rm -rf $(BUILD)/deb
	+@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb PREFIX=/usr \
		LIBDIR=/usr/lib/$(shell dpkg-architecture -qDEB_HOST_MULTIARCH)
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD) \
		$(LLVM_LIBDIR)/clang/$(LLVM_MAJOR)/include/opencl-c-base.h \
		$(LIBCLC_DIR)/nvptx64--nvidiacl.bc -- $(LLVM_BINDIR)/FileCheck
	rm -rf $(BUILD)/deb
