# libkarat, shared and static. Each exports only what <karat/karat.h> declares.
SONAME := libkarat.so.0
LIBRARY_INPUTS := $(call objects,$(wildcard harness/library/*.c)) $(HARNESS)
OBJCOPY ?= objcopy

.PHONY: library install-library uninstall-library

library: $(BUILD)/$(SONAME) $(BUILD)/libkarat.a ## build libkarat, shared and static

$(BUILD)/$(SONAME): $(LIBRARY_INPUTS) harness/library/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,harness/library/exports.map -Wl,-z,defs

# One object, so that every other name in it can be local.
$(BUILD)/libkarat.a: $(LIBRARY_INPUTS)
	@echo "AR  $@"
	@$(LD) -r --force-group-allocation -o $(BUILD)/obj/libkarat.o $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='karat_*' $(BUILD)/obj/libkarat.o
	@rm -f $@
	@$(AR) rcs $@ $(BUILD)/obj/libkarat.o

LIBRARY_FILES := libkarat.a libkarat.so $(SONAME) pkgconfig/karat.pc

install-library: library
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/karat" harness/include/karat/*.h
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/$(SONAME) $(BUILD)/libkarat.a
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libkarat.so"
	install -D -m 644 /dev/null "$(DESTDIR)$(LIBDIR)/pkgconfig/karat.pc"
	@printf '%s\n' 'includedir=$(INCLUDEDIR)' 'libdir=$(LIBDIR)' '' 'Name: karat' \
		'Description: Offline checks for the output of GPU compilers' 'Version: $(VERSION)' \
		'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lkarat' \
		'Libs.private: $(TOOLCHAIN_LIBS) -lstdc++' > "$(DESTDIR)$(LIBDIR)/pkgconfig/karat.pc"

uninstall-library:
	for file in $(LIBRARY_FILES); do rm -f "$(DESTDIR)$(LIBDIR)/$$file"; done
	rm -f "$(DESTDIR)$(INCLUDEDIR)/karat/karat.h" "$(DESTDIR)$(INCLUDEDIR)/karat/check.h"
	@[ ! -d "$(DESTDIR)$(INCLUDEDIR)/karat" ] || \
		rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(INCLUDEDIR)/karat"
