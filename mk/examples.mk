# `make examples`.
.PHONY: examples

examples: ## run the CUDA and Triton suites, with their tools from conda-forge; needs micromamba
	@ci/install-packages build examples
	+@$(SUBMAKE) all
	ci/run-examples $(BUILD)/karat $(ONLY)
