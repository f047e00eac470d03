// Two calls deep, each instruction keeps its own line and the chain of its callers.
//@ maps: "x * x" op fmul in square_third < doubled < nested_calls
//@ maps: "output[pos] =" op store

static __device__ float square_third(float x) {
    float y = x * x;
    return y / 3.0f;
}

static __device__ float doubled(float x) {
    float third = square_third(x);
    return third * 2.0f;
}

__global__ void nested_calls(const float *input, float *output, unsigned len) {
    unsigned pos = blockIdx.x * blockDim.x + threadIdx.x;
    if (pos < len) {
        output[pos] = doubled(input[pos]);
    }
}
