# Finds the libraries that karat links. Every look-up is quiet, since on a fresh machine none of
# them exists until `make setup` has run.
PACKAGES := glib-2.0 jansson yaml-0.1 libgit2 liblz4 libzstd zlib
pkg-config = $(shell pkg-config $(1) 2>/dev/null)
llvm-config = $(shell $(LLVM_CONFIG) $(1) 2>/dev/null)

LLVM_VERSION := $(call llvm-config,--version)
LLVM_MAJOR := $(firstword $(subst ., ,$(LLVM_VERSION)))
LLVM_LIBDIR := $(call llvm-config,--libdir)
LLVM_BINDIR := $(call llvm-config,--bindir)

# SPIRV_PREFIX names a folder with another glslang and SPIRV-Tools, such as a conda environment.
ifdef SPIRV_PREFIX
SPIRV_CPPFLAGS := -isystem $(SPIRV_PREFIX)/include
SPIRV_LIBS := $(patsubst %,$(SPIRV_PREFIX)/lib/lib%.so,glslang glslang-default-resource-limits \
	SPIRV-Tools-opt SPIRV-Tools) -Wl,-rpath,$(SPIRV_PREFIX)/lib
else
SPIRV_CPPFLAGS :=
SPIRV_LIBS := $(call pkg-config,--libs spirv) -lglslang-default-resource-limits
endif

TOOLCHAIN_FOUND := $(and $(LLVM_VERSION),$(call pkg-config,--libs $(PACKAGES) spirv libtcmalloc_minimal))
TOOLCHAIN_CPPFLAGS := \
	$(patsubst -I%,-isystem %,$(call pkg-config,--cflags $(PACKAGES))) \
	-isystem $(call llvm-config,--includedir) $(SPIRV_CPPFLAGS) \
	-DKARAT_LLVM_BINDIR='"$(LLVM_BINDIR)"' \
	-DKARAT_CLANG_RESOURCE_DIR='"$(LLVM_LIBDIR)/clang/$(LLVM_MAJOR)"' \
	-DKARAT_LIBCLC_DIR='"$(LIBCLC_DIR)"'
TOOLCHAIN_LIBS := $(SPIRV_LIBS) -L$(LLVM_LIBDIR) -lclang-cpp $(call llvm-config,--libs) \
	$(call pkg-config,--libs $(PACKAGES)) -lm
ALLOCATOR_LIBS := $(call pkg-config,--libs libtcmalloc_minimal)
CHECK_LIBS := $(call pkg-config,--libs check)
