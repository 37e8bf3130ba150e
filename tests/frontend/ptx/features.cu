// Kernels that call functions: the driver's, their own, and those behind pointers.
#include <cassert>
#include <cstdio>

__global__ void greet(int *out) {
    const char *names[] = {"even", "odd"};
    out[threadIdx.x] = printf("%-4s|%3d|%#x|%+.2f|%c|%lld|%5.2s|%*d|%e|100%%\n", names[threadIdx.x % 2],
                              (int)threadIdx.x - 1, 255, 0.5f + threadIdx.x, 'a' + threadIdx.x,
                              -(1LL << 40), "abc", 3, 7, 12345.678);
}

__global__ void chatter(int *out) {
    for (int i = 0; i < out[0]; i++)
        printf("\033[2J%1020d", i);
}

__global__ void insist(int *out) {
    assert(out[threadIdx.x] < 5);
}

// Branches before and after its calls, so lanes are at all depths at once.
__device__ int ackermann(int m, int n) {
    if (m == 0)
        return n + 1;
    int inner = n == 0 ? 1 : ackermann(m, n - 1);
    return ackermann(m - 1, inner) + (inner == -1);
}

__global__ void recurse(int *out) {
    int value = ackermann(threadIdx.x % 3, threadIdx.x / 3);
    out[threadIdx.x] = value + 1000 * __popc(__activemask());
}

// Each level has an array of its own, and hands its callee a pointer into it.
__device__ __noinline__ double fold(const int *above, int depth) {
    int own[4];
    for (int i = 0; i < 4; i++)
        own[(i + depth) % 4] = above[i] + depth;
    return depth == 0 ? own[1] : fold(own, depth - 1) / 2 + own[depth % 4];
}

__global__ void descend(int *out) {
    int first[4] = {1, 2, 3, 4};
    out[threadIdx.x] = (int)fold(first, out[threadIdx.x]);
}

struct Shape {
    int size;
    __device__ virtual int2 measure(int scale) const = 0;
};
struct Square : Shape {
    __device__ int2 measure(int scale) const override { return {4 * size * scale, size * size}; }
};
struct Line : Shape {
    __device__ int2 measure(int scale) const override { return {size * scale, 0}; }
};

__global__ void measure_shapes(int *out) {
    __shared__ Shape *shapes[32];
    shapes[threadIdx.x] = threadIdx.x % 3 ? (Shape *)new Square : (Shape *)new Line;
    shapes[threadIdx.x]->size = threadIdx.x;
    __syncthreads();
    int2 measures = shapes[31 - threadIdx.x]->measure(2);
    out[threadIdx.x] = measures.x + measures.y;
    __syncthreads();
    free(shapes[threadIdx.x]);
}

__global__ void misuse_heap(int *out) {
    volatile int *block = (int *)malloc(out[0]);
    if (!block) {
        out[0] = -1;
        return;
    }
    block[out[1]] = 1;
    for (int i = 0; i < out[2]; i++)
        free((void *)block);
    out[0] = block[0] + 1;
}

template <class T, int N> __global__ void stage(T *out) {
    __shared__ T tile[N];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[N - 1 - threadIdx.x];
}
template __global__ void stage<int, 16>(int *);
template __global__ void stage<int, 32>(int *);

__global__ void read_surface(cudaSurfaceObject_t surface, int *out) {
    *out = surf1Dread<int>(surface, 0);
}
