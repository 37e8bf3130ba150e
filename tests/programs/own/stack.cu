// Kernels that use local memory and have no array. The first has a twin whose call is inlined. The
// program earns three notes: for its copy, for the managed memory, and for not waiting at the end.
#include <cstdio>

struct Point {
    float x, y, z;
};

__device__ void step(Point *p, float by) {
    p->x += by;
    p->y += p->x;
    p->z *= p->y;
}

__device__ __noinline__ void step_apart(Point *p, float by) {
    step(p, by);
}

template <bool INLINES> __global__ void walk(float *out, int steps) {
    Point p = {(float)threadIdx.x, 1, 2};
    for (int k = 0; k < steps; k++)
        INLINES ? step(&p, p.z) : step_apart(&p, p.z);
    out[blockIdx.x * blockDim.x + threadIdx.x] = p.x + p.y + p.z;
}

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(float *out, int n) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = fibonacci(n);
}

__global__ void show(const int *value) {
    printf("%d\n", *value);
}

int main() {
    constexpr int BLOCKS = 216, THREADS = 256;
    float *out, first;
    int *value;
    cudaMalloc(&out, BLOCKS * THREADS * sizeof *out);
    cudaMallocManaged(&value, sizeof *value);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    walk<false><<<BLOCKS, THREADS>>>(out, 16);
    walk<true><<<BLOCKS, THREADS>>>(out, 16);
    recurse<<<BLOCKS, THREADS>>>(out, 5);
    show<<<1, 1>>>(value);
}
