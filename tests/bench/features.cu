// One launch of a kernel that leans on one feature. Prints the processor's seconds for that launch.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstring>
#include <cuda/barrier>
#include <cuda_pipeline.h>
#include <mma.h>
#include <sys/resource.h>
#include <vector>

constexpr int SIDE = 2048, N = SIDE * SIDE, THREADS = 256, TENSOR_SIDE = 1024, CUBE_SIDE = 128;

struct Data {
    float *in, *out, *unwritten;
    unsigned char *bytes;
    unsigned *bins;
    cudaTextureObject_t image, volume, layers;
};

__device__ int thread() { return blockIdx.x * THREADS + threadIdx.x; }

__global__ void saxpy(Data d) { d.out[thread()] += 2 * d.in[thread()]; }

__global__ void stencil(Data d) {
    int i = thread();
    if (i >= SIDE && i < N - SIDE)
        d.out[i] = d.in[i - 1] + d.in[i + 1] + d.in[i - SIDE] + d.in[i + SIDE] - 4 * d.in[i];
}

__global__ void reduction(Data d) {
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = d.in[thread()];
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        d.out[blockIdx.x] = sums[0];
}

__global__ void bytes(Data d) {
    int i = thread();
    ((unsigned char *)d.out)[i] = (d.bytes[i] + 2 * d.bytes[i + 1] + d.bytes[i + 2]) / 4;
}

__global__ void pixels(Data d) {
    for (int channel = 0, i = 3 * thread(); channel < 3; channel++)
        ((unsigned char *)d.out)[i + channel] = min(d.bytes[i + channel] * 1.2f + 10, 255.0f);
}

__global__ void strided_bytes(Data d) { ((unsigned char *)d.unwritten)[4 * thread() + 1] = d.bytes[thread()]; }

__global__ void transposed_bytes(Data d) {
    int x = thread() % SIDE, y = thread() / SIDE;
    ((unsigned char *)d.unwritten)[x * SIDE + y] = d.bytes[thread()];
}

__global__ void byte_table(Data d) {
    __shared__ unsigned char table[THREADS];
    table[threadIdx.x] = d.bytes[threadIdx.x];
    __syncthreads();
    ((unsigned char *)d.unwritten)[thread()] = table[d.bytes[thread()]] ^ d.bytes[7 * d.bytes[thread() + 1]];
}

__global__ void shorts(Data d) {
    const short *samples = (const short *)d.in;
    short *pairs = (short *)d.unwritten;
    int i = thread();
    pairs[2 * i] = (samples[i] + samples[i + 1]) / 2;
    pairs[2 * i + 1] = samples[i];
}

__global__ void textures(Data d) {
    float x = thread() % SIDE, y = thread() / SIDE;
    d.out[thread()] = tex2D<float>(d.image, 0.8f * x + 0.6f * y, 0.8f * y - 0.6f * x + SIDE / 2);
}

__global__ void volume(Data d) {
    float x = thread() % SIDE / (float)SIDE, y = thread() / SIDE / (float)SIDE;
    d.out[thread()] = tex3D<float>(d.volume, x, y, 0.3f * x + 0.6f * y);
}

__global__ void layers(Data d) {
    float x = thread() % SIDE / (float)SIDE, y = thread() / SIDE / (float)SIDE;
    d.out[thread()] = tex2DLayered<float>(d.layers, x, y, blockIdx.x % CUBE_SIDE);
}

__global__ void shuffles(Data d) {
    float sum = d.in[thread()];
    for (int by = 16; by > 0; by /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, by);
    d.out[thread()] = sum;
}

__global__ void tile_shuffles(Data d) {
    auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    float sum = d.in[thread()];
    for (int by = 4; by > 0; by /= 2)
        sum += tile.shfl_xor(sum, by);
    d.out[thread()] = sum;
}

__global__ void tile_syncs(Data d) {
    __shared__ float row[THREADS];
    auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
    float sum = d.in[thread()];
    for (int by = 4; by > 0; by /= 2) {
        row[threadIdx.x] = sum;
        tile.sync();
        sum += row[threadIdx.x ^ by];
        tile.sync();
    }
    d.out[thread()] = sum;
}

__global__ void masked_syncs(Data d) {
    __shared__ float sums[THREADS];
    int lane = threadIdx.x % 32;
    sums[threadIdx.x] = d.in[thread()];
    __syncwarp();
    for (int half = 16; half > 0 && lane < half; half /= 2) {
        sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncwarp((1 << half) - 1);
    }
    if (lane == 0)
        d.out[thread() / 32] = sums[threadIdx.x];
}

template <cuda::thread_scope scope> __global__ void barrier(Data d) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<scope> everyone;
    __shared__ float row[THREADS];
    if (threadIdx.x == 0)
        init(&everyone, THREADS);
    __syncthreads();
    float value = d.in[thread()];
    for (int step = 0; step < 4; step++) {
        row[threadIdx.x] = value;
        everyone.arrive_and_wait();
        value += row[(threadIdx.x + 37) % THREADS];
        everyone.arrive_and_wait();
    }
    d.out[thread()] = value;
}

__global__ void shared_atomics(Data d) {
    __shared__ unsigned own[THREADS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread(); i < N; i += gridDim.x * THREADS)
        atomicAdd(&own[d.bytes[i]], 1);
    __syncthreads();
    atomicAdd(&d.bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void global_atomics(Data d) { atomicAdd(&d.bins[d.bytes[thread()]], 1); }

__global__ void fenced_atomics(Data d) {
    d.out[thread()] = 2 * d.in[thread()];
    __threadfence();
    atomicAdd(d.bins, 1);
}

__global__ void fenced_bins(Data d) {
    d.out[thread()] = 2 * d.in[thread()];
    __threadfence();
    atomicAdd(&d.bins[d.bytes[thread()]], 1);
}

__global__ void cas_loops(Data d) {
    unsigned *bin = &d.bins[d.bytes[thread()]], seen = *bin, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bin, assumed, __float_as_uint(__uint_as_float(assumed) + d.in[thread()]));
    } while (seen != assumed);
}

__global__ void float_atomics(Data d) {
    d.out[thread()] = atomicAdd((float *)&d.bins[d.bytes[thread()]], d.in[thread()]);
}

__global__ void tickets(Data d) { d.out[atomicAdd((unsigned long long *)d.bins, 1)] = d.in[thread()]; }

__global__ void maths(Data d) {
    float x = d.in[thread()] + 0.5f;
    d.out[thread()] = sinf(x) * expf(x) + logf(x) / sqrtf(x) + tanhf(x) + powf(x, 1.7f);
}

__global__ void double_maths(Data d) {
    double x = d.in[thread()] + 0.5;
    d.out[thread()] = sin(x) * exp(x) + log(x) / sqrt(x) + tanh(x) + pow(x, 1.7);
}

__global__ void async_copies(Data d) {
    __shared__ float rows[2][THREADS];
    float sum = 0;
    __pipeline_memcpy_async(&rows[0][threadIdx.x], &d.in[thread()], sizeof(float));
    __pipeline_commit();
    for (int step = 0; step < 8; step++) {
        __pipeline_memcpy_async(&rows[~step & 1][threadIdx.x], &d.in[thread() + step * SIDE], sizeof(float));
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += rows[step & 1][(threadIdx.x + 37) % THREADS];
        __syncthreads();
    }
    __pipeline_wait_prior(0);
    d.out[thread()] = sum;
}

// The results come from memory that nothing wrote, and are dropped since no input is negative.
__global__ void undefined_values(Data d) {
    float x = d.unwritten[thread()], sum = 0;
    for (int i = 0; i < 4; i++, x += 0.01f)
        sum += expf(-0.5f * x * x);
    d.out[thread()] = d.in[thread()] * (d.in[thread()] < 0 ? sum : 1);
}

__global__ void tensors(Data d) {
    using namespace nvcuda::wmma;
    int tile = thread() / 32, row = tile / (TENSOR_SIDE / 16) * 16, column = tile % (TENSOR_SIDE / 16) * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment(c, 0);
    const half *halves = (const half *)d.bytes;
    for (int k = 0; k < TENSOR_SIDE; k += 16) {
        load_matrix_sync(a, halves + row * TENSOR_SIDE + k, TENSOR_SIDE);
        load_matrix_sync(b, halves + k * TENSOR_SIDE + column, TENSOR_SIDE);
        mma_sync(c, a, b, c);
    }
    store_matrix_sync(d.out + row * TENSOR_SIDE + column, c, TENSOR_SIDE, mem_row_major);
}

static const struct {
    const char *name;
    void (*kernel)(Data);
    int threads;
} FEATURES[] = {{"saxpy", saxpy, N},
                {"stencil", stencil, N},
                {"reduction", reduction, N},
                {"bytes", bytes, N},
                {"pixels", pixels, N / 4},
                {"strided bytes", strided_bytes, N},
                {"transposed bytes", transposed_bytes, N},
                {"byte table", byte_table, N},
                {"shorts", shorts, N},
                {"textures", textures, N},
                {"volume", volume, N / 2},
                {"layers", layers, N},
                {"shuffles", shuffles, N},
                {"tile shuffles", tile_shuffles, N},
                {"tile syncs", tile_syncs, N / 4},
                {"masked syncs", masked_syncs, N / 4},
                {"block barrier", barrier<cuda::thread_scope_block>, N / 16},
                {"device barrier", barrier<cuda::thread_scope_device>, N / 64},
                {"shared atomics", shared_atomics, N / 32},
                {"global atomics", global_atomics, N},
                {"fenced atomics", fenced_atomics, N / 2},
                {"fenced bins", fenced_bins, N / 16},
                {"cas loops", cas_loops, N / 2},
                {"float atomics", float_atomics, N},
                {"tickets", tickets, N},
                {"maths", maths, N / 2},
                {"double maths", double_maths, N / 8},
                {"async copies", async_copies, N / 8},
                {"undefined values", undefined_values, N / 2},
                {"tensors", tensors, TENSOR_SIDE * TENSOR_SIDE / 256 * 32}};

template <typename T> static T *on_device(const std::vector<T> &values) {
    T *copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

static cudaTextureObject_t cube_texture(std::vector<float> &texels, unsigned flags) {
    cudaChannelFormatDesc channel = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    copy.extent = {CUBE_SIDE, CUBE_SIDE, CUBE_SIDE};
    copy.srcPtr = {texels.data(), CUBE_SIDE * sizeof(float), CUBE_SIDE, CUBE_SIDE};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMalloc3DArray(&copy.dstArray, &channel, copy.extent, flags);
    cudaMemcpy3D(&copy);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = copy.dstArray;
    cudaTextureDesc how = {{cudaAddressModeWrap, cudaAddressModeWrap, cudaAddressModeWrap}, cudaFilterModeLinear};
    how.normalizedCoords = true;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    return texture;
}

static Data make_data() {
    std::vector<float> floats(N);
    std::vector<unsigned char> bytes(N + 2);
    unsigned seed = 1;
    for (int i = 0; i < N; i++) {
        seed = seed * 1664525 + 1013904223;
        floats[i] = (seed >> 8) * 0x1p-24f;
        // No pair of these bytes is an infinite half, or a NaN.
        bytes[i] = seed >> 24 & 0xbf;
    }
    Data d = {on_device(floats), on_device(floats), nullptr, on_device(bytes), on_device(std::vector<unsigned>(THREADS))};
    cudaMalloc(&d.unwritten, N * sizeof(float));
    d.volume = cube_texture(floats, cudaArrayDefault);
    d.layers = cube_texture(floats, cudaArrayLayered);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {d.in, cudaCreateChannelDesc<float>(), SIDE, SIDE, SIDE * sizeof(float)};
    cudaTextureDesc how = {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
    cudaCreateTextureObject(&d.image, &resource, &how, nullptr);
    return d;
}

static double processor_seconds() {
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

int main(int argc, char **argv) {
    for (const auto &feature : FEATURES) {
        if (argc != 2 || strcmp(argv[1], feature.name) != 0)
            continue;
        Data data = make_data();
        cudaFuncAttributes loaded;
        cudaFuncGetAttributes(&loaded, feature.kernel);
        double start = processor_seconds();
        feature.kernel<<<feature.threads / THREADS, THREADS>>>(data);
        cudaError_t status = cudaDeviceSynchronize();
        printf("%f\n", processor_seconds() - start);
        return status != cudaSuccess;
    }
    return 1;
}
