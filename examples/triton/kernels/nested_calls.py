# Two calls deep, each instruction keeps its own line and the chain of its callers.
#@ maps: "x * x" op fmul in square_third < doubled < nested_calls
#@ known-bug: maps "x * x" Triton 3.6 gives every inlined frame the kernel's name
#@ maps: "y / 3.0" in nested_calls < nested_calls < nested_calls
#@ maps: "tl.store" op store
import triton
import triton.language as tl

Floats = tl.pointer_type(tl.float32)


@triton.jit
def square_third(x):
    y = x * x
    return y / 3.0


@triton.jit
def doubled(x):
    third = square_third(x)
    return third * 2.0


@triton.jit
def nested_calls(input: Floats, output: Floats, length: tl.int32, BLOCK: tl.constexpr = 256):
    pos = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = pos < length
    loaded = tl.load(input + pos, mask=inside)
    tl.store(output + pos, doubled(loaded), mask=inside)
