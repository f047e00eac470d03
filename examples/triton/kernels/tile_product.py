# A product of half tiles goes to the matrix units, and does not spill.
#@ define: TILE=16
#@ flags: --num-warps=1
#@ maps: "tl.dot" op fmul
#@[nvptx] contains: "mma.sync"
#@[amdgpu] contains: "v_mfma_f32"
#@[amdgpu] budget: spills=0 scratch=0
import triton
import triton.language as tl

Halves = tl.pointer_type(tl.float16)
Floats = tl.pointer_type(tl.float32)


@triton.jit
def tile_product(left: Halves, right: Halves, product: Floats, TILE: tl.constexpr):
    cells = tl.arange(0, TILE)[:, None] * TILE + tl.arange(0, TILE)[None, :]
    a = tl.load(left + cells)
    b = tl.load(right + cells)
    total = tl.dot(a, b)
    tl.store(product + cells, total)
