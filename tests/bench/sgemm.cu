// The product of two 1,024 x 1,024 matrices, with a thread for each element and no tiles.
#include <initializer_list>

#ifndef SIDE
#define SIDE 1024
#endif
constexpr int N = SIDE;

__global__ void sgemm(const float *a, const float *b, float *c) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + column];
    c[row * N + column] = sum;
}

int main() {
    float *a, *b, *c;
    for (float **matrix : {&a, &b, &c})
        cudaMallocManaged(matrix, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) {
        a[i] = i / N % 5;
        b[i] = i % N % 7;
    }
    sgemm<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(a, b, c);
    cudaDeviceSynchronize();
    for (int i = 0; i < N * N; i++)
        if (c[i] != N * a[i] * b[i])
            return 1;
}
