#include <cstdio>
struct Line { float slope; int first; };
__constant__ float weights[2];
__global__ void blend(cudaTextureObject_t image, Line line, float **rows) {
    extern __shared__ float staged[];
    int i = threadIdx.x;
    staged[i] = tex1Dfetch<float>(image, i) * weights[0] + weights[1];
    __syncthreads();
    rows[blockIdx.x][i] = staged[31 - i] * line.slope + line.first + blockIdx.x;
}
int main() {
    float host[32], w[2] = {2, 1}, *image, *out, **rows;
    for (int i = 0; i < 32; i++) host[i] = i;
    cudaMalloc(&image, sizeof host);
    cudaMalloc(&out, 2 * sizeof host);
    cudaMalloc(&rows, 2 * sizeof out);
    float *pointers[2] = {out, out + 32};
    cudaMemcpy(image, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(rows, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(weights, w, sizeof w);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {image, cudaCreateChannelDesc<float>(), sizeof host};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, NULL);
    blend<<<2, 32, sizeof host>>>(texture, Line{0.5f, 100}, rows);
    return cudaDeviceSynchronize();
}
