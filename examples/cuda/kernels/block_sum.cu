// A block's sum takes one barrier and one atomic, and stays in registers.
//@ device: h100
//@ cube-dim: 256 1 1
//@ budget: shared_bytes<=32
//@[sass] budget: registers<=32 spills=0 stack=0
//@ maps: "__syncthreads" op barrier
//@ maps: "atomicAdd" op atomic

template <typename T> static __device__ T warp_sum(T value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_down_sync(0xffffffff, value, distance);
    }
    return value;
}

__global__ void __launch_bounds__(256) block_sum(const float *input, float *total) {
    __shared__ float sums[8];
    float sum = warp_sum(input[blockIdx.x * 256 + threadIdx.x]);
    if (threadIdx.x % 32 == 0) {
        sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < 8 ? sums[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) {
            atomicAdd(total, sum);
        }
    }
}
