// Each kernel has one mistake. A comment `KIND: WORDS` marks a line that must be a place of a
// finding of that kind, with those words in its message.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cstdio>
#include <cuda_pipeline.h>
#include <mma.h>
namespace cg = cooperative_groups;
using namespace nvcuda;

__global__ void barrier_inside_if(int *a, int *fresh) {
    __shared__ int part[64];
    part[threadIdx.x] = 1;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            part[threadIdx.x] += part[threadIdx.x + half];
            __syncthreads(); // barrier: Move the barrier out
        }
    }
    if (threadIdx.x == 0)
        a[blockIdx.x] = part[0];
}

__global__ void volatile_counter(int *a, int *fresh) {
    volatile int *total = a;
    *total = *total + 1; // race: updates get lost
}

__global__ void volatile_maximum(int *a, int *fresh) {
    volatile int *top = a;
    int mine = threadIdx.x + 1;
    if (mine > *top)
        *top = mine; // race: updates get lost
}

__global__ void cas_with_no_loop(int *a, int *fresh) {
    int seen = a[0]; // race: atomically updates
    atomicCAS(a, seen, seen + 1);
}

__global__ void count_read_too_early(int *a, int *fresh) {
    int place = atomicAdd(a, 1);
    fresh[place] = 1;
    if (blockIdx.x == 1 && threadIdx.x == 63)
        a[1] = a[0]; // race: read it in a later launch
}

__global__ void second_barrier_missing(int *a, int *fresh) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < 4; round++) {
        tile[threadIdx.x] = round;
        __syncthreads();
        sum += tile[63 - threadIdx.x]; // race: put a __syncthreads() after line 55,
    }
    a[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void first_barrier_missing(int *a, int *fresh) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < gridDim.x; round++) {
        tile[threadIdx.x] = round;     // race: no __syncthreads() between line 64 and line 65.
        sum += tile[63 - threadIdx.x]; // uninitialized: mend that race first
        __syncthreads();
    }
    a[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void scan_in_place(int *a, int *fresh) {
    __shared__ int sums[64];
    sums[threadIdx.x] = 1;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (threadIdx.x >= step)
            sums[threadIdx.x] += sums[threadIdx.x - step]; // race: read into a variable
    }
    a[blockIdx.x * 64 + threadIdx.x] = sums[threadIdx.x];
}

__global__ void sum_with_no_barrier(int *a, int *fresh) {
    __shared__ int part[64];
    part[threadIdx.x] = 1;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2)
        if (threadIdx.x < half)
            part[threadIdx.x] += part[threadIdx.x + half]; // race: in another round
    if (threadIdx.x == 0)
        a[blockIdx.x] = part[0];
}

__global__ void plain_histogram(int *a, int *fresh) {
    a[blockIdx.x * 4 + threadIdx.x % 4]++; // race: Use an atomic
}

__global__ void shift_in_place(int *a, int *fresh) {
    int i = blockIdx.x * 64 + threadIdx.x;
    a[i] = a[i + 1] + 1; // race: a second array
}

__global__ void race_inside_a_header(int *a, int *fresh) {
    __shared__ int tile[64];
    cg::memcpy_async(cg::this_thread_block(), tile, a, sizeof tile); // race: tile[
    fresh[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void printed(int *a, int *fresh) {
    if (blockIdx.x + threadIdx.x == 0)
        printf("%d\n", fresh[3]); // uninitialized: prints the result
}

__global__ void voted(int *a, int *fresh) {
    bool is_set = fresh[threadIdx.x]; // uninitialized: stores the result
    a[blockIdx.x * 64 + threadIdx.x] = __ballot_sync(~0u, is_set);
}

__global__ void doubled(int *a, int *fresh) {
    fresh[blockIdx.x * 64 + threadIdx.x] *= 2; // uninitialized: Fresh memory is not zeros
}

__global__ void half_written(int *a, int *fresh) {
    if (blockIdx.x + threadIdx.x == 0) {
        *(volatile int *)fresh = 0;
        *(double *)a = *(volatile double *)fresh + 1; // uninitialized: only partly written
    }
}

struct __align__(8) Pair {
    int first, second;
};

__global__ void unset_member_used(int *a, int *fresh) {
    __shared__ Pair copies[64];
    Pair *pairs = (Pair *)fresh + blockIdx.x * 64;
    pairs[threadIdx.x].first = 1;
    __syncthreads();
    copies[threadIdx.x] = pairs[threadIdx.x ^ 1]; // uninitialized: stores the result
    __syncthreads();
    a[blockIdx.x * 64 + threadIdx.x] = copies[63 - threadIdx.x].second + 1;
}

__global__ void copied_asynchronously(int *a, int *fresh) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &fresh[threadIdx.x], 4); // uninitialized: stores the result
    __pipeline_commit();
    __pipeline_wait_prior(0);
    a[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
}

__global__ void multiplied_as_a_matrix(int *a, int *fresh) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    if (blockIdx.x > 0 || threadIdx.x >= 32)
        return;
    wmma::load_matrix_sync(left, (half *)a, 16);
    wmma::load_matrix_sync(right, (half *)a, 16);
    wmma::load_matrix_sync(sum, (float *)fresh, 16, wmma::mem_row_major); // uninitialized: stores the result
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync((float *)fresh, sum, 16, wmma::mem_row_major);
}

__device__ __noinline__ int count_down(int left, int index) {
    volatile int seen[4];
    seen[index] = left;
    return left ? count_down(left - 1, index) * seen[index] : seen[index + 1]; // uninitialized: local memory
}

__global__ void unset_in_recursion(int *a, int *fresh) {
    a[blockIdx.x * 64 + threadIdx.x] = count_down(a[255] + 1, blockIdx.x);
}

__global__ void heap_used_again(int *a, int *fresh) {
    for (int round = 0; blockIdx.x + threadIdx.x == 0 && round < 2; round++) {
        volatile int *most = (int *)malloc(5 << 20);
        if (round == 1)
            a[0] = most[0]; // uninitialized: stores the result
        most[0] = 1;
        free((int *)most);
    }
}

__global__ void volatile_sum_with_no_barrier(int *a, int *fresh) {
    volatile int *part = a + blockIdx.x * 64;
    for (int half = blockDim.x / 2; half > 0; half /= 2)
        if (threadIdx.x < half)
            part[threadIdx.x] += part[threadIdx.x + half]; // race: in another round
}

__global__ void barrier_beside_else(int *a, int *fresh) {
    __shared__ int tile[64];
    if (threadIdx.x < 40) {
        tile[threadIdx.x] = 1;
        __syncthreads(); // barrier: Move the barrier out
        a[blockIdx.x * 64 + threadIdx.x] = tile[39 - threadIdx.x];
    } else {
        fresh[blockIdx.x * 64 + threadIdx.x] = 0;
    }
}

__global__ void winner_named_too_early(int *a, int *fresh) {
    for (int round = 0; round < gridDim.x; round++) {
        atomicMax(a, threadIdx.x + round);
        if (a[0] == threadIdx.x + round) // race: atomically updates
            fresh[blockIdx.x * 64 + threadIdx.x] = round;
    }
}

__global__ void sum_with_no_first_value(int *a, int *fresh) {
    int sum;
    for (int i = 0; i < blockDim.x; i++)
        sum += a[i]; // uninitialized: give it a first value
    fresh[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void unrolled_sum_with_no_first_value(int *a, int *fresh) {
    float sum;
    for (int i = 0; i < 4; i++)
        sum += a[i]; // uninitialized: the result is NaN
    fresh[blockIdx.x * 64 + threadIdx.x] = __float_as_int(sum);
}

__global__ void dropped_by_the_compiler(int *a, int *fresh) {
    int sum;
    sum += a[1]; // uninitialized: uses 'sum'
    fresh[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void unset_past_the_edge(int *a, int *fresh) {
    int i = blockIdx.x * 64 + threadIdx.x, value;
    if (i < 100)
        value = a[i];
    fresh[i] = value; // uninitialized: thread 36 of block 1 stores
}

__global__ void accumulator_never_filled(int *a, int *fresh) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    if (blockIdx.x > 0 || threadIdx.x >= 32)
        return;
    for (int k = 0; k < gridDim.x; k++) {
        wmma::load_matrix_sync(left, (half *)a + k * 256, 16);
        wmma::load_matrix_sync(right, (half *)a, 16);
        wmma::mma_sync(sum, left, right, sum); // uninitialized: give it a first value
    }
    wmma::store_matrix_sync((float *)fresh, sum, 16, wmma::mem_row_major);
}

__global__ void lock_with_no_atomic(int *a, int *fresh) {
    volatile int *lock = a;
    if (threadIdx.x == 0) {
        while (*lock) {
        }
        *lock = 1; // race: take it with atomicCAS
        __threadfence();
        a[1]++;
        __threadfence();
        *lock = 0;
    }
}

__global__ void loop_left_early(int *a, int *fresh) {
    __shared__ int tile[64];
    for (int i = threadIdx.x; i < 50 * gridDim.x; i += blockDim.x) {
        tile[threadIdx.x] = a[i];
        __syncthreads(); // barrier: Move the barrier out
        fresh[blockIdx.x * 128 + i] = tile[threadIdx.x / 2];
        __syncthreads();
    }
}

__global__ void own_copy_read_too_early(int *a, int *fresh) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &a[threadIdx.x], 4);
    __pipeline_commit();
    fresh[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x]; // race: Wait for the copy before using
    __pipeline_wait_prior(0);
}

__global__ void written_and_read_on_one_line(int *a, int *fresh) {
    __shared__ int tile[64];
    tile[threadIdx.x] = a[threadIdx.x]; int other = tile[63 - threadIdx.x]; // race: between its write and its read
    a[128 + blockIdx.x * 64 + threadIdx.x] = other;
}

__global__ void runs_into_the_next_array(int *middle, int far) {
    middle[threadIdx.x] = 1;
    middle[threadIdx.x + far] = 2; // bounds: so this lands on
}

int main() {
    for (auto kernel : {barrier_inside_if, volatile_counter, volatile_maximum, cas_with_no_loop, count_read_too_early,
                        second_barrier_missing, first_barrier_missing, scan_in_place, sum_with_no_barrier,
                        plain_histogram, shift_in_place, race_inside_a_header, printed, voted, doubled, half_written,
                        unset_member_used, copied_asynchronously, multiplied_as_a_matrix, unset_in_recursion,
                        heap_used_again, volatile_sum_with_no_barrier, barrier_beside_else, winner_named_too_early,
                        sum_with_no_first_value, unrolled_sum_with_no_first_value, dropped_by_the_compiler,
                        unset_past_the_edge, accumulator_never_filled, lock_with_no_atomic, loop_left_early,
                        own_copy_read_too_early, written_and_read_on_one_line}) {
        int *a, *fresh;
        cudaMalloc(&a, 1024);
        cudaMalloc(&fresh, 1024);
        cudaMemset(a, 0, 1024);
        kernel<<<2, 64>>>(a, fresh);
    }
    int *first, *second;
    cudaMalloc(&first, 1024);
    cudaMalloc(&second, 1024);
    runs_into_the_next_array<<<1, 32>>>(first + 1, second - first);
    return cudaDeviceSynchronize();
}
