# nvcc is the default for .cu files, so only the targets are left to say.
fixtures: kernels
defaults: ["targets: nvptx sass"]
