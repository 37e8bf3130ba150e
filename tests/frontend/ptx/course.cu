// Kernels of the kinds that courses set. All run as one block of N threads, with the same
// arguments, and compiled_test.c does the same arithmetic on the CPU. ./compile makes the PTX.
#include "without_toolkit.cuh"

constexpr int N = 128;
#define KERNEL(name) __global__ void name(const int *ints, const float *reals, double *out, int n)

KERNEL(scan) {
    extern __shared__ int sums[];
    int t = threadIdx.x;
    sums[t] = ints[t];
    for (int gap = 1; gap < n; gap *= 2) {
        __syncthreads();
        int before = t >= gap ? sums[t - gap] : 0;
        __syncthreads();
        sums[t] += before;
    }
    out[t] = sums[t];
}

__global__ void __launch_bounds__(N) bitonic(const int *ints, const float *, double *out, int n) {
    __shared__ int keys[N];
    int t = threadIdx.x;
    keys[t] = ints[t];
    for (int size = 2; size <= n; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            __syncthreads();
            int other = t ^ gap, a = keys[t], b = keys[other];
            __syncthreads();
            if (other > t && (a > b) == ((t & size) == 0)) {
                keys[t] = b;
                keys[other] = a;
            }
        }
    }
    __syncthreads();
    out[t] = keys[t];
}

__constant__ float weights[5] = {0.5f, -1, 4, -1, 0.25f};

KERNEL(stencil) {
    int t = threadIdx.x;
    float sum = 0;
    for (int k = -2; k <= 2; k++)
        if (t + k >= 0 && t + k < n)
            sum += weights[k + 2] * reals[t + k];
    out[t] = sum;
}

// Row t has ints[t] & 7 entries, so the lanes leave the loop at different times.
KERNEL(sparse) {
    int t = threadIdx.x;
    double sum = 0;
    for (int k = 0; k < (ints[t] & 7); k++)
        sum += (double)ints[(t + k) % n] * reals[(t * 5 + k * 11) % n];
    out[t] = sum;
}

// Over each warp.
KERNEL(softmax) {
    float x = reals[threadIdx.x], most = x;
    for (int gap = 16; gap > 0; gap /= 2)
        most = fmaxf(most, __shfl_xor_sync(~0u, most, gap));
    float power = expf(x - most), sum = power;
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_xor_sync(~0u, sum, gap);
    out[threadIdx.x] = power / sum;
}

KERNEL(single_maths) {
    float x = reals[threadIdx.x], y;
    switch (threadIdx.x % 8) {
    case 0: y = expf(x); break;
    case 1: y = logf(x + 9); break;
    case 2: y = sinf(x); break;
    case 3: y = powf(x + 9, 1.5f); break;
    case 4: y = atan2f(x, 0.5f); break;
    case 5: y = tanhf(x); break;
    case 6: y = fmodf(x, 0.75f); break;
    default: y = sqrtf(x + 9) / 3;
    }
    out[threadIdx.x] = y;
}

KERNEL(double_maths) {
    double x = reals[threadIdx.x], y;
    switch (threadIdx.x % 8) {
    case 0: y = exp(x); break;
    case 1: y = log(x + 9); break;
    case 2: y = sin(x); break;
    case 3: y = pow(x + 9, x); break;
    case 4: y = cos(x * 1e18); break; // the slow way of reducing the argument
    case 5: y = cbrt(x); break;
    case 6: y = erf(x); break;
    default: y = sqrt(x + 9) / 3;
    }
    out[threadIdx.x] = y;
}

KERNEL(median) {
    short window[9];
    for (int k = 0; k < 9; k++) {
        short value = (short)(ints[(threadIdx.x + k) % n] * 100);
        int at = k;
        for (; at > 0 && window[at - 1] > value; at--)
            window[at] = window[at - 1];
        window[at] = value;
    }
    out[threadIdx.x] = window[4];
}

namespace course {
struct Larger {
    template <typename T> __device__ T operator()(T a, T b) const { return a > b ? a : b; }
};

template <typename T, typename Combine>
__global__ void fold(const T *ints, const float *, double *out, int) {
    __shared__ T part[N];
    part[threadIdx.x] = ints[threadIdx.x];
    for (unsigned gap = N / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap)
            part[threadIdx.x] = Combine()(part[threadIdx.x], part[threadIdx.x + gap]);
    }
    __syncthreads();
    out[threadIdx.x] = part[0];
}

template __global__ void fold<int, Larger>(const int *, const float *, double *, int);
} // namespace course

struct Path {
    int steps;
    long long peak;
};

__device__ __noinline__ long long next_in_collatz(long long x) { return x % 2 ? 3 * x + 1 : x / 2; }

__device__ __noinline__ Path collatz(Path path, int *calls) {
    for (long long x = path.peak; x != 1; path.steps++) {
        x = next_in_collatz(x);
        if (x > path.peak)
            path.peak = x;
    }
    ++*calls;
    return path;
}

KERNEL(calls) {
    int count = 0;
    Path path = {0, 0};
    if (threadIdx.x % 3)
        path = collatz({0, threadIdx.x + 1LL}, &count);
    out[threadIdx.x] = path.peak * 1000 + path.steps + count;
}

KERNEL(bits) {
    unsigned x = ints[threadIdx.x] * 2654435761u;
    unsigned __int128 wide = (unsigned __int128)(x * 0x9e3779b97f4a7c15ull) * 0xfedcba9876543211ull;
    wide += (unsigned __int128)x << 60;
    unsigned long long mixed = (unsigned long long)(wide >> 64) / (x | 1) ^ (unsigned long long)wide;
    out[threadIdx.x] = (mixed >> 20) + __popc(x) + __clz(x | 1) +
                       (x << 7 | x >> 25) + (signed char)(x >> 8) + (x >> 5 & 0x3ff);
}

__device__ int table[4] = {3, 1, 4, 1};
__device__ int counter = 2;
__device__ int *place = &counter;

// Packs the even numbers of each warp, and counts them for the block.
KERNEL(compact) {
    __shared__ int total;
    int t = threadIdx.x, value = ints[t];
    if (t == 0)
        total = table[*place];
    int count = __syncthreads_count(value % 2 == 0);
    unsigned evens = __ballot_sync(~0u, value % 2 == 0);
    if (value % 2 == 0)
        atomicAdd(&total, 1);
    __syncthreads();
    out[t] = __popc(evens & ((1u << t % 32) - 1)) + 100 * count + 100000 * total;
}

// Each thread adds to a sum under a lock, within one warp too.
KERNEL(locked) {
    __shared__ int lock;
    __shared__ volatile int sum;
    if (threadIdx.x == 0)
        lock = sum = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    sum = sum + ints[threadIdx.x];
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    out[threadIdx.x] = sum;
}
