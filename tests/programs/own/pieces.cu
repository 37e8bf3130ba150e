// Two histograms of freshly copied data. In the first each thread walks through a piece of its own,
// and in the second it steps by the number of threads. A third has one block for each SM. The last
// two are as the first two, but their threads send all their loads together.
#include <vector>

constexpr int N = 1000000, BINS = 64;

template <bool STEPS, int PIECE>
__global__ void histogram(const int *data, int *bins, int n, bool adds) {
    __shared__ int own[BINS];
    if (threadIdx.x < BINS)
        own[threadIdx.x] = 0;
    __syncthreads();
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < PIECE; k++) {
        int i = STEPS ? thread + k * gridDim.x * blockDim.x : thread * PIECE + k;
        if (i < n)
            atomicAdd(&own[data[i]], 1);
    }
    __syncthreads();
    if (adds && threadIdx.x < BINS)
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

template <bool STEPS> __global__ void batched(const int *data, int *bins, bool adds) {
    constexpr int PIECE = 16;
    __shared__ int own[BINS];
    if (threadIdx.x < BINS)
        own[threadIdx.x] = 0;
    __syncthreads();
    int thread = blockIdx.x * blockDim.x + threadIdx.x, values[PIECE];
    for (int k = 0; k < PIECE; k++) {
        int i = STEPS ? thread + k * gridDim.x * blockDim.x : thread * PIECE + k;
        values[k] = i < N ? data[i] : -1;
    }
    for (int value : values)
        if (value >= 0)
            atomicAdd(&own[value], 1);
    __syncthreads();
    if (adds && threadIdx.x < BINS)
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main() {
    std::vector<int> values(N);
    for (int i = 0; i < N; i++)
        values[i] = i * 2654435761u >> 26;
    int *data[5], *bins;
    for (int *&copy : data) {
        cudaMalloc(&copy, N * sizeof(int));
        cudaMemcpy(copy, values.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    }
    cudaMalloc(&bins, BINS * sizeof(int));
    cudaMemset(bins, 0, BINS * sizeof(int));
    histogram<false, 16><<<245, 256>>>(data[0], bins, N, false);
    histogram<true, 16><<<245, 256>>>(data[1], bins, N, false);
    histogram<true, 10><<<108, 1024>>>(data[2], bins, N, true);
    batched<false><<<245, 256>>>(data[3], bins, false);
    batched<true><<<245, 256>>>(data[4], bins, false);
    return cudaDeviceSynchronize();
}
