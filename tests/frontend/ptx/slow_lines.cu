// Four kernels with one slow line each. Compiled by: nvcc -ptx -lineinfo -arch=sm_80 slow_lines.cu
constexpr int N = 64, TILE = 32;

__global__ void naive(const float *in, float *out) {
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * 8 + threadIdx.y;
    float value = in[y * N + x];
    out[x * N + y] = value;
}

__global__ void tiled(const float *in, float *out) {
    __shared__ float tile[TILE][TILE];
    int x = blockIdx.x * TILE, y = blockIdx.y * TILE;
    for (int row = threadIdx.y; row < TILE; row += 8)
        tile[row][threadIdx.x] = in[(y + row) * N + x + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += 8)
        out[(x + row) * N + y + threadIdx.x] = tile[threadIdx.x][row];
}

__global__ void total(const float *in, float *sums) {
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * 256 + t];
    __syncthreads();
    for (int s = 1; s < blockDim.x; s *= 2) {
        if (t % (2 * s) == 0) {
            part[t] += part[t + s];
        } else {
            // These threads have nothing to do.
        }
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = part[0];
}

__global__ void count(const float *in, int *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int bin = (int)in[i] % 4;
    atomicAdd(&bins[bin], 1);
}
