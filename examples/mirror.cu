// Makes a matrix symmetric: out = (a + the transpose of a) / 2.
// It has two bugs, and is slower than it need be. The guide mends it step by step.
#include <cstdio>
#include <vector>

constexpr int TILE = 32;

__global__ void mirror(const float *a, float *out, int n) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.y, y = threadIdx.x;
    int from_row = blockIdx.x * TILE + y, from_col = blockIdx.y * TILE + x;
    float value = 0;
    if (from_row < n && from_col < n - 1)
        value = a[from_row * n + from_col];
    tile[y][x] = value;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    if (row < n && col < n)
        out[row * n + col] = (a[row * n + col] + tile[x][y]) / 2;
}

int main() {
    const int n = 1000, tiles = (n + TILE - 1) / TILE;
    const size_t bytes = n * n * sizeof(float);
    std::vector<float> a(n * n), out(n * n);
    for (int i = 0; i < n * n; i++)
        a[i] = i % 97;
    float *a_on_gpu, *out_on_gpu;
    cudaMalloc(&a_on_gpu, bytes);
    cudaMalloc(&out_on_gpu, bytes);
    cudaMemcpy(a_on_gpu, a.data(), bytes, cudaMemcpyHostToDevice);
    mirror<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(a_on_gpu, out_on_gpu, n);
    cudaMemcpy(out.data(), out_on_gpu, bytes, cudaMemcpyDeviceToHost);
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++)
            if (out[row * n + col] != (a[row * n + col] + a[col * n + row]) / 2) {
                printf("out[%d][%d] is wrong\n", row, col);
                return 1;
            }
    printf("all correct\n");
}
