// Reads 4 KiB from the far end of a pool of 8 GiB, after a set, after a copy, and from managed memory.
#include <cstdio>

__global__ void total(const int *from, int *sum) { atomicAdd(sum, from[threadIdx.x]); }

int main() {
    const size_t length = 2ull << 30, count = 1024;
    int *pool, *managed, *sum, result = 0;
    cudaMalloc(&pool, length * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMallocManaged(&managed, count * sizeof(int));
    int *last = pool + length - count;
    cudaMemset(sum, 0, sizeof(int));
    cudaMemset(last, 0, count * sizeof(int));
    total<<<1, count>>>(last, sum);
    for (size_t i = 0; i < count; i++)
        managed[i] = 1;
    total<<<1, count>>>(managed, sum);
    cudaMemcpy(last - count, managed, count * sizeof(int), cudaMemcpyDefault);
    total<<<1, count>>>(last - count, sum);
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
}
