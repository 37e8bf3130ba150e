// Correct kernels that look like hazards. None of them may get a finding.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda_bf16.h>
namespace cg = cooperative_groups;

__device__ void raise_to(float *top, float value) {
    int *bits = (int *)top, seen = *bits, guess;
    do {
        guess = seen;
        if (__int_as_float(guess) >= value)
            return;
        seen = atomicCAS(bits, guess, __float_as_int(value));
    } while (seen != guess);
}

__global__ void cas_loop(int *a) { raise_to((float *)a, threadIdx.x * 37 % 64 + blockIdx.x); }

__global__ void add_bfloat16(int *a) { atomicAdd((__nv_bfloat16 *)a + threadIdx.x % 3, __float2bfloat16(1)); }

__global__ void test_before_atomic(int *a) {
    if (threadIdx.x + blockIdx.x > a[0])
        atomicMax(a, threadIdx.x + blockIdx.x);
    if (a[1] < 5 && atomicAdd(a + 1, 1) == 0)
        a[2] = 1;
}

__global__ void insert_into_hash_table(int *keys) {
    int key = 1 + threadIdx.x % 40 * 3;
    for (int slot = key % 64; keys[slot] != key; slot = (slot + 1) % 64)
        if (keys[slot] == 0) {
            int found = atomicCAS(&keys[slot], 0, key);
            if (found == 0 || found == key)
                return;
        }
}

__global__ void copy_padding_as_words(int *a) {
    __shared__ struct {
        int id;
        double mass;
    } bodies[16];
    if (threadIdx.x < 16) {
        bodies[threadIdx.x].id = 1;
        bodies[threadIdx.x].mass = 2;
    }
    __syncthreads();
    a[blockIdx.x * 64 + threadIdx.x] = ((int *)bodies)[threadIdx.x];
}

__global__ void copy_tagged_union(int *a) {
    struct Value {
        bool is_real;
        union {
            char letter;
            float real;
        };
    } value;
    value.is_real = threadIdx.x % 2;
    if (value.is_real)
        value.real = 1;
    else
        value.letter = 'a';
    if (blockIdx.x == 0)
        ((Value *)a)[threadIdx.x] = value;
}

__global__ void atomic_byte_beside_store(int *a) {
    unsigned char *bytes = (unsigned char *)a;
    cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(bytes[0]).fetch_add(1);
    if (blockIdx.x == 0 && threadIdx.x == 40)
        bytes[1] = 7;
}

__global__ void last_block_resets_ticket(int *a) {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) {
        a[1 + blockIdx.x] = 5;
        __threadfence();
        ticket = atomicInc((unsigned *)a, gridDim.x);
    }
    __syncthreads();
    if (ticket == gridDim.x - 1 && threadIdx.x == 33) {
        a[9] = a[1] + a[2];
        a[0] = 0;
    }
}

__global__ void blocks_take_turns(int *a) {
    volatile int *turn = a;
    if (threadIdx.x == 0) {
        while (*turn != blockIdx.x) {
        }
        *turn = *turn + 1;
    }
}

__global__ void flag_in_shared_memory(int *a) {
    __shared__ int letter;
    __shared__ volatile int is_posted;
    if (threadIdx.x == 0)
        is_posted = 0;
    __syncthreads();
    if (threadIdx.x == 32) {
        letter = 5;
        __threadfence_block();
        is_posted = 1;
    } else if (threadIdx.x == 0) {
        while (!is_posted) {
        }
        __threadfence_block();
        a[blockIdx.x] = letter;
    }
}

__global__ void return_inside_loop(int *a) {
    __shared__ int part[64];
    part[threadIdx.x] = 1;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        for (int i = 0; i < gridDim.x; i++)
            __syncthreads();
        if (threadIdx.x >= half)
            return;
        part[threadIdx.x] += part[threadIdx.x + half];
    }
    if (part[0] > 0)
        a[blockIdx.x] = part[0];
}

__global__ void wide_tiles(int *a) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int sum = cg::reduce(tile, 1, cg::plus<int>()) + cg::inclusive_scan(tile, 2) + cg::exclusive_scan(tile, 3);
    if (threadIdx.x % 2)
        sum += cg::coalesced_threads().shfl(sum, 0);
    a[blockIdx.x * 64 + threadIdx.x] = sum;
}

struct Small {
    char tag;
    double mass;
};
struct Large {
    char name[150];
    double mass;
};
struct Bits {
    unsigned low : 3, high : 9;
};

__global__ void create(Small *small, Large *large, Bits *bits) {
    int i = threadIdx.x;
    small[i].tag = large[i].name[0] = 'a';
    small[i].mass = large[i].mass = i;
    bits[i].low = i;
    bits[i].high = 7;
}

template <typename T> __global__ void reverse(T *to, const T *from) {
    __shared__ T tile[32];
    tile[threadIdx.x] = from[threadIdx.x];
    __syncthreads();
    to[threadIdx.x] = tile[31 - threadIdx.x];
}

__global__ void print(const Small *small, const Large *large, const Bits *bits) {
    printf("%c %g %s %g %d %d\n", small->tag, small->mass, large->name[0] == 'a' ? "a" : "?", large->mass,
           bits->low, bits->high);
}

__device__ __noinline__ int sum_digits(int number) {
    int digits[2] = {number % 10, number / 10};
    return digits[number < 0] + (number < 10 ? 0 : sum_digits(digits[number > 0]));
}

__global__ void recursion(int *a) { a[blockIdx.x * 64 + threadIdx.x] = sum_digits(threadIdx.x * 77); }

__global__ void heap_passed_on(int *a) {
    if (threadIdx.x == 0) {
        int *most = (int *)malloc(5 << 20);
        if (!most)
            return;
        most[0] = blockIdx.x;
        a[blockIdx.x] = *(volatile int *)most;
        free(most);
    }
}

__global__ void fill_from(int *moved, int first) { moved[first + threadIdx.x] = 1; }

template <typename T> static T *fresh(int count) {
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

int main() {
    int *before = fresh<int>(1 << 16), *a = fresh<int>(128);
    for (auto kernel : {cas_loop, add_bfloat16, test_before_atomic, atomic_byte_beside_store,
                        last_block_resets_ticket, blocks_take_turns, flag_in_shared_memory, return_inside_loop,
                        wide_tiles, recursion, insert_into_hash_table, copy_padding_as_words, copy_tagged_union,
                        heap_passed_on}) {
        cudaMemset(a, 0, 128 * sizeof(int));
        kernel<<<2, 64>>>(a);
    }
    int first = a - (before + 100);
    fill_from<<<1, 64>>>(a - first, first);

    Small *small = fresh<Small>(64);
    Large *large = fresh<Large>(64);
    Bits *bits = fresh<Bits>(64);
    create<<<1, 32>>>(small, large, bits);
    reverse<<<1, 32>>>(small + 32, small);
    reverse<<<1, 32>>>(large + 32, large);
    reverse<<<1, 32>>>(bits + 32, bits);
    print<<<1, 1>>>(small + 32, large + 32, bits + 32);
    return cudaDeviceSynchronize();
}
