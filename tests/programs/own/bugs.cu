// Sixty launches that are correct, or with an argument one that has a fault or a race.
#include <cstring>

__global__ void sink(int *levels, int n, int round) {
    __shared__ int tile[8][8];
    int i = blockIdx.x * 64 + threadIdx.y * 8 + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = -12345;
    __syncthreads();
    if (i > n)
        return;
    levels[i] = tile[threadIdx.x][threadIdx.y] - round;
}

__global__ void relay(int *out) {
    __shared__ int cell;
    for (int i = threadIdx.x, trip = 0; trip < 4; trip++) {
        if (i == 0)
            cell = trip;
        if (trip != 2)
            __syncthreads();
        if (i == 32)
            out[trip] = cell;
        __syncthreads();
    }
}

int main(int count, char **words) {
    int *levels = nullptr;
    cudaMalloc(&levels, 1000 * sizeof *levels);
    if (count > 1 && strcmp(words[1], "race") == 0)
        relay<<<1, 64>>>(levels);
    else
        for (int round = 0; round < 60; round++)
            sink<<<16, dim3(8, 8)>>>(levels, count > 1 ? 1000 : 999, round);
    return cudaDeviceSynchronize();
}
