fixtures: kernels
defaults: ["targets: nvptx:sm_90a amdgpu:gfx942"]

compilers:
  triton:
    command: [python3, compile.py, "{input}", "{output}", "--arch={arch}", "--plane={plane}",
              "--debug={debug}", "--define={defines}", "--depfile={depfile}", "{flags}"]
    output: native
    extensions: [py]
    worker: true
    inputs: [compile.py]
    version: [python3, -c, "from importlib.metadata import version; print(version('triton'))"]
    # Triton's own cache is not needed, and should not fill the home folder.
    env: {TRITON_ALWAYS_COMPILE: "1", TRITON_CACHE_DIR: .karat/triton}
