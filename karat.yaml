# The reference suite.
fixtures: fixtures
golden: golden

# A fixture picks one with `//@ device: NAME`. Each starts from the offline device.
devices:
  # What every Vulkan device offers: the core column of the specification's "Required Limits".
  vulkan-minimum:
    max_shared_memory_size: 16384          # maxComputeSharedMemorySize
    max_units_per_cube: 128                # maxComputeWorkGroupInvocations
    max_cube_dim: [128, 128, 64]           # maxComputeWorkGroupSize
    max_cube_count: [65535, 65535, 65535]  # maxComputeWorkGroupCount
    max_bindings: 4                        # maxPerStageDescriptorStorageBuffers
    max_page_size: 134217728               # maxStorageBufferRange
    max_vector_size: 4
    buffer_types: [f32, i32, u32]          # every other width is an optional feature
    non_semantic_info: false               # an extension before Vulkan 1.3

  # What every WebGPU device offers: the specification's default limits.
  webgpu:
    max_shared_memory_size: 16384          # maxComputeWorkgroupStorageSize
    max_units_per_cube: 256                # maxComputeInvocationsPerWorkgroup
    max_cube_dim: [256, 256, 64]           # maxComputeWorkgroupSizeX, Y and Z
    max_cube_count: [65535, 65535, 65535]  # maxComputeWorkgroupsPerDimension
    max_bindings: 8                        # maxStorageBuffersPerShaderStage
    max_page_size: 134217728               # maxStorageBufferBindingSize
    max_vector_size: 4
    buffer_types: [f32, i32, u32]          # f16 is the optional feature `shader-f16`
    non_semantic_info: false
