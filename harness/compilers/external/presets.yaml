# The presets, in the schema of `compilers:`. LLVM_BINDIR and CLANG_HEADERS are the linked LLVM's folders.
nvcc:
  command: [nvcc, -ptx, "-arch={arch}", "{select}", "{debug}", "{defines}", "{includes}", "{flags}",
            -MD, -MF, "{depfile}", -x, cu, "{input}", -o, "{output}"]
  output: ptx
  languages: [cuda]
  # -G sets the level itself, and refuses a second.
  select: {O0 !full: [-Xcicc=-O0], O1 !full: [-Xcicc=-O1]}
  debug: {lines: [-lineinfo], full: [-G]}
  version: [nvcc, --version]
  install: it is in NVIDIA's CUDA toolkit, and in conda-forge's cuda-nvcc

clang:
  command: [LLVM_BINDIR/clang, "{select}", "-O{opt}", "{debug}", "{defines}", "{includes}", "{flags}",
            "{passes}", -fno-crash-diagnostics, -MD, -MF, "{depfile}", "{input}", -o, "{output}"]
  output: native
  languages: [opencl, cuda, hip]
  select:
    opencl: [-xcl, "{clang_options}"]
    opencl !cpu: [-nogpulib]
    cuda: [-xcuda, --cuda-device-only, "--offload-arch={arch}", -Wno-unknown-cuda-version]
    cuda !/usr/local/cuda !/usr/lib/cuda !$CUDA_PATH: &without_runtime
      - -nogpuinc
      - -nogpulib
      - -D__global__=__attribute__((global))
      - -D__device__=__attribute__((device))
      - -D__host__=__attribute__((host))
      - -D__shared__=__attribute__((shared))
      - -D__constant__=__attribute__((constant))
    # With no identifier for the unit, no name depends on the file's path.
    hip: [-xhip, --cuda-device-only, "--offload-arch={arch}", --no-gpu-bundle-output, -fuse-cuid=none]
    hip p64: [-mwavefrontsize64]
    hip !/opt/rocm !/usr/include/hip !$ROCM_PATH: *without_runtime
    nvptx full: [--cuda-noopt-device-debug]
    text: [-S]
    binary: [-c]
  debug: {lines: [-gline-tables-only], full: [-g]}
  passes: [-mllvm, -print-after-all, -mllvm, -print-module-scope]
  version: [LLVM_BINDIR/clang, --version]
  install: it is in the package clang, and HIP also needs lld

llc:
  command: [LLVM_BINDIR/llc, "-mtriple={triple}", "-mcpu={cpu}", "{select}", "-O{opt}", "{flags}",
            "{passes}", "{input}", -o, "{output}"]
  output: native
  languages: [llvm]
  select:
    amdgpu p64 !generic: [-mattr=+wavefrontsize64]
    binary: [-filetype=obj]
  passes: [-print-after-all, -print-module-scope]
  version: [LLVM_BINDIR/llc, --version]
  install: it is in the package llvm

opt:
  command: [LLVM_BINDIR/opt, -S, "{flags}", "{passes}", "{input}", -o, "{output}"]
  output: llvm
  languages: []
  passes: [-print-after-all, -print-module-scope]
  version: [LLVM_BINDIR/opt, --version]
  install: it is in the package llvm

glslang:
  command: [glslangValidator, --quiet, -V, --target-env, "{arch}", -S, "{stage}", "{select}", "{opt}",
            "{debug}", "{defines}", "{includes}", "{flags}", --depfile, "{depfile}", "{input}", -o, "{output}"]
  output: spirv
  languages: [glsl, hlsl]
  select:
    hlsl: [-D, -e, "{entry}"]
  opt: {0: [-Od]}
  debug: {lines: [-g], full: [-gVS]}
  version: [glslangValidator, --version]
  install: it is in the package glslang-tools, and in conda-forge's glslang

clang-cc1:
  command: [LLVM_BINDIR/clang, -cc1, -internal-isystem, CLANG_HEADERS, -nostdsysteminc, "{flags}", "{input}",
            -o, "{output}"]
  output: text
  languages: []
  version: [LLVM_BINDIR/clang, --version]
  install: it is in the package clang
