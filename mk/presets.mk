# The presets are assembled into presets.c, where the compiler's dependency lists miss them.
$(call objects,harness/suite/presets.c): harness/compilers/external/presets.yaml
