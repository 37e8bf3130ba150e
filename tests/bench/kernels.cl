// The cases in OpenCL, for Oclgrind and PoCL. Each .sim file launches one in Oclgrind, at the scale 1.

kernel void saxpy(int n, float a, global const float *x, global float *y) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

kernel void matmul(global const float *a, global const float *b, global float *c, int n) {
    local float tile_a[16][16], tile_b[16][16];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 16; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void sgemm(global const float *a, global const float *b, global float *c) {
    const int n = 1024;
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

kernel void fma_loop(global float *out, float a, float b, int rounds) {
    float value = get_global_id(0);
#pragma unroll 16
    for (int round = 0; round < rounds; round++)
        value = fma(value, a, b);
    out[get_global_id(0)] = value;
}
