# `make bench` and `make fuzz`.
PARSERS := $(notdir $(wildcard tests/data/parsers/*))
FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SANITIZE := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr,function \
	-fno-sanitize-recover=all

.PHONY: bench fuzz

bench: ## time karat beside LLVM's lit; PARTS picks from: lit rerun watch triton cold scale growth size targets darktable
	@ci/install-packages build bench
	+@$(SUBMAKE) all
	ci/bench/run $(BUILD)/karat $(LLVM_BINDIR) $(LIBCLC_DIR) $(PARTS)

fuzz: ## fuzz each of karat's own parsers for FUZZ_SECONDS (300); PARSERS picks among them
	@ci/install-packages build fuzz
	+@$(SUBMAKE) BUILD=$(FUZZ_BUILD) CC=$(LLVM_BINDIR)/clang CXX=$(LLVM_BINDIR)/clang++ \
		CFLAGS='-O1 -g' CXXFLAGS=-O1 SANITIZE='$(FUZZ_SANITIZE)' $(FUZZ_BUILD)/fuzzer
	+@$(SUBMAKE) -k $(addprefix fuzz/,$(PARSERS))

$(BUILD)/fuzzer: $(call objects,tests/fuzz/fuzzer.c tests/support/parsers.c) $(HARNESS)
	$(LINK) -fsanitize=fuzzer

# A find is left in $(FUZZ_BUILD). Once it is mended it belongs in tests/data/parsers/.
fuzz/%:
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	@KARAT_PARSER=$* G_SLICE=always-malloc G_DEBUG=fatal-criticals \
		$(FUZZ_BUILD)/fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=16384 \
		-artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_BUILD)/corpus/$* tests/data/parsers/$* \
		> $(FUZZ_BUILD)/$*.log 2>&1 || { tail -n 60 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(FUZZ_BUILD)/$*.log)"
