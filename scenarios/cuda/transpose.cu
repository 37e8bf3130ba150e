// Blocks of 32 x 8 threads move tiles of 32 x 32. PITCH is the length of a row in shared memory.
template <int PITCH> __device__ void through_tile(int n, const float *in, float *out) {
    __shared__ float tile[32][PITCH];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}

__global__ void tiled(int n, const float *in, float *out) { through_tile<32>(n, in, out); }

__global__ void padded(int n, const float *in, float *out) { through_tile<33>(n, in, out); }
