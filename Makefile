# `make help` lists the targets.
VERSION := 0.1.0
BUILD ?= build
LLVM_CONFIG ?= llvm-config-22
LIBCLC_DIR ?= /usr/lib/clc
CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
JOBS ?= $(shell nproc)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
# `run`, `test` and `lint` build in a second make, which sees the packages that the first installed.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

include mk/toolchain.mk

WARNINGS := -Wall -Wextra -Werror
C_WARNINGS := $(WARNINGS) -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla
PREPROCESS := -I. -Iharness -Iharness/include -D_GNU_SOURCE -DKARAT_VERSION='"$(VERSION)"' \
	$(TOOLCHAIN_CPPFLAGS) $(CPPFLAGS)
C_OPTIONS := -std=c17 $(PREPROCESS) $(C_WARNINGS)
CXX_OPTIONS := -std=c++17 $(PREPROCESS) $(WARNINGS)
CODEGEN := -fPIC -fvisibility=hidden -MMD -MP $(SANITIZE)
# A unique symbol could not be made local in libkarat.a.
CXX_CODEGEN := $(if $(findstring clang,$(CXX)),,-fno-gnu-unique)
LINK = @echo "LD  $@"; $(CXX) $(SANITIZE) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(TOOLCHAIN_LIBS)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
HARNESS_SOURCES := $(sort $(wildcard offline_device/*.c harness/*/*.c harness/*/*/*.c))
BRIDGE_SOURCES := $(sort $(wildcard harness/bridge/*.cpp))
HARNESS := $(BUILD)/libharness.a
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))

.PHONY: all run test setup check-packages unit e2e reference sanitize format lint tidy clean help

all: $(BUILD)/karat ## build build/karat

run: setup ## install what is missing, build, and run the reference suite
	+@$(SUBMAKE) all
	@ci/reference-suite $(BUILD)/karat

test: setup ## the same set-up, then the unit tests, the end-to-end tests and the reference suite
	+@$(SUBMAKE) all library $(BUILD)/tests/unit $(BUILD)/tests/e2e
	+@$(MAKE) --no-print-directory -j1 unit e2e reference

setup:
	@ci/install-packages build $(if $(filter test,$(MAKECMDGOALS)),test)

unit: $(BUILD)/tests/unit ## the unit tests alone; ONLY=TEXT picks by file or test name
	$< $(ONLY)

e2e: $(BUILD)/tests/e2e $(BUILD)/karat library ## the end-to-end tests alone; takes ONLY too
	$< $(ONLY)

reference: $(BUILD)/karat
	@ci/reference-suite $< --quiet

sanitize: ## both under the address and undefined-behaviour sanitizers; takes ONLY too
	+@$(SUBMAKE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g1' CXXFLAGS=-O1 \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all' \
		$(addprefix $(BUILD)/sanitize/,karat tests/unit tests/e2e)
	@ci/run-sanitized $(BUILD)/sanitize $(ONLY)

# LLVM compiles about a tenth faster with this allocator. The sanitizers bring their own.
$(BUILD)/karat: $(call objects,runner.c) $(HARNESS)
	$(LINK) $(if $(SANITIZE),,$(ALLOCATOR_LIBS))

$(BUILD)/tests/unit: $(call objects,$(wildcard tests/unit/*.c)) $(TEST_SUPPORT) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS)

$(BUILD)/tests/e2e: $(call objects,$(wildcard tests/e2e/*.c)) $(TEST_SUPPORT) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK) $(CHECK_LIBS)

$(HARNESS): $(call objects,$(BRIDGE_SOURCES) $(HARNESS_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/obj/%.c.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CC  $<"
	@$(CC) $(C_OPTIONS) $(CODEGEN) $(CFLAGS) -c -o $@ $<

$(BUILD)/obj/%.cpp.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(CXX) $(CXX_OPTIONS) $(CODEGEN) $(CXX_CODEGEN) $(CXXFLAGS) -c -o $@ $<

# Rewritten only when the flags change, which then rebuilds every object.
$(BUILD)/flags: export FLAGS = $(CC) $(CXX) $(C_OPTIONS) $(CODEGEN) $(CFLAGS) $(CXXFLAGS) $(CXX_CODEGEN) \
	$(LDFLAGS) $(TOOLCHAIN_LIBS)
$(BUILD)/flags: check-packages
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" > $@

check-packages:
	@$(if $(TOOLCHAIN_FOUND),:,NO_INSTALL=1 ci/install-packages build; \
		echo 'The libraries that karat links were not found: `make run` installs them.'; exit 1)

CODE = $(shell find runner.c offline_device harness tests $(wildcard examples) ci \
	-path tests/data -prune -o \( -name '*.c' -o -name '*.h' -o -name '*.cpp' \) -print | sort)

format: ## rewrite the code with clang-format
	@ci/install-packages lint
	@$(CLANG_FORMAT) -i $(CODE)

lint: ## the layout, the Python, clang-format's check, then clang-tidy; `make tidy/FILE` does one file
	@ci/install-packages build lint
	@ci/check-layout
	@ci/lint-python
	@$(CLANG_FORMAT) --dry-run --Werror $(CODE)
	+@$(SUBMAKE) -k tidy

tidy: $(addprefix tidy/,$(filter-out %.h,$(CODE)))

tidy/%.c: %.c
	@$(CLANG_TIDY) --quiet $< -- $(C_OPTIONS)

tidy/%.cpp: %.cpp
	@$(CLANG_TIDY) --quiet $< -- $(CXX_OPTIONS)

clean: ## delete what was built
	rm -rf $(BUILD)

help: ## this list
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12

include $(filter-out mk/toolchain.mk,$(wildcard mk/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
