// Prints what the compiler's flags made of a kernel that holds 48 values at once.
#include <cstdio>

__global__ void hungry(float *data, int rounds) {
    float held[48];
#pragma unroll
    for (int i = 0; i < 48; i++)
        held[i] = data[i];
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 48; i++)
            held[i] *= held[(i + 5) % 48];
#pragma unroll
    for (int i = 0; i < 48; i++)
        data[i] = held[i];
}

int main() {
    float *data = nullptr;
    cudaMallocManaged(&data, 48 * sizeof *data);
    hungry<<<1, 1>>>(data, 2);
    cudaFuncAttributes facts;
    if (cudaError_t error = cudaGetLastError())
        puts(cudaGetErrorName(error));
    else if (!cudaFuncGetAttributes(&facts, hungry))
        printf("compute_%d, %s 32 registers, %s\n", facts.ptxVersion, facts.numRegs > 32 ? "over" : "within",
               facts.localSizeBytes ? "local memory" : "no local memory");
}
