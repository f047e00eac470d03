# `make mutants`. The end-to-end tests run a small part of it.
MUTANTS ?= 5000
SEED ?= 1
MUTANT_OBJECTS := $(call objects,$(filter-out %/main.c,$(wildcard tests/mutants/*.c)))

.PHONY: mutants

mutants: $(BUILD)/tests/mutants ## see that goldens notice MUTANTS (5000) changes to artifacts; takes SEED and FORMAT
	$< $(MUTANTS) $(SEED) $(FORMAT)

$(BUILD)/tests/mutants: $(call objects,tests/mutants/main.c) $(MUTANT_OBJECTS) $(HARNESS)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/tests/e2e: $(MUTANT_OBJECTS)
