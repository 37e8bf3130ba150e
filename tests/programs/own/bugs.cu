// Sixty launches that are correct, or with an argument others, which may have a fault or a race.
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

struct Ball {
    float height;
    unsigned char bounces;
};

__global__ void count(Ball *balls) {
    balls[threadIdx.x].bounces += threadIdx.x;
}

__global__ void histogram(const int *data, int *bins, int n) {
    __shared__ int own[64];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int k = 0; k < 16; k++)
        if (threadIdx.x * 16 + k < n)
            atomicAdd(&own[data[threadIdx.x * 16 + k]], 1);
    if (threadIdx.x < n)
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void leave(int *out, int n) {
    for (int step = threadIdx.x; step < n; step += 48) {
        out[threadIdx.x] = step;
        __syncthreads();
    }
}

int main(int argc, char **words) {
    int *levels = nullptr;
    cudaMalloc(&levels, 1000 * sizeof *levels);
    cudaMemset(levels, 0, 1000 * sizeof *levels);
    if (argc > 1 && strcmp(words[1], "balls") == 0)
        for (int round = 0; round < 70; round++)
            count<<<1, 8>>>((Ball *)levels);
    else if (argc > 1 && strcmp(words[1], "bins") == 0)
        histogram<<<1, 64>>>(levels, levels + 900, 900);
    else if (argc > 1 && strcmp(words[1], "leave") == 0)
        leave<<<1, 64>>>(levels, 80);
    else if (argc > 1 && strcmp(words[1], "race") == 0)
        relay<<<1, 64>>>(levels);
    else
        for (int round = 0; round < 60; round++)
            sink<<<16, dim3(8, 8)>>>(levels, argc > 1 ? 1000 : 999, round);
    return cudaDeviceSynchronize();
}
