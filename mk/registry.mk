# What the Vulkan registry says of SPIR-V, and the number of each capability, go into registry.c.
VULKAN_REGISTRY ?= /usr/share/vulkan/registry/vk.xml
SPIRV_HEADER ?= /usr/include/spirv/unified1/spirv.h

$(BUILD)/registry.xml: $(wildcard $(VULKAN_REGISTRY) $(SPIRV_HEADER)) mk/registry.mk | $(BUILD)/flags
	@{ echo '<registry>'; \
	  sed -n 's|^ *SpvCapability\([A-Za-z0-9_]*\) = \([0-9]*\),|<number name="\1" value="\2"/>|p' \
	    $(SPIRV_HEADER) && \
	  sed -n -e 's|.*<name>VK_HEADER_VERSION</name> \([0-9]*\).*|<patch value="\1"/>|p' \
	    -e '/<spirvextensions/,/<\/spirvcapabilities>/p' $(VULKAN_REGISTRY) && \
	  echo '</registry>'; } > $@

$(call objects,offline_device/registry.c): $(BUILD)/registry.xml
$(call objects,offline_device/registry.c): private CODEGEN += -Wa,-I$(BUILD)
$(call objects,offline_device/named.c): offline_device/h100.json
