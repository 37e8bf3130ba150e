// Calls of the runtime, with what NVIDIA's documents say of each. It prints what fails.
#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))

__managed__ int tally = 7;
__device__ int table[4] = {1, 2, 3, 4};
__device__ int *pointer_to_table = table + 2;

__global__ void add(int *data, int amount) { atomicAdd(data + threadIdx.x, amount); }
__global__ void count() { atomicAdd(&tally, *pointer_to_table); }
__global__ void __launch_bounds__(64) narrow() {}
__global__ void busy(float *data) {
    for (int i = 0; i < 200; i++)
        data[threadIdx.x] = data[threadIdx.x] * 0.5f + data[(threadIdx.x + i) % 32];
}
__global__ void sample(cudaTextureObject_t texture, float4 *out) { *out = tex2D<float4>(texture, 1.0f, 0.5f); }

__global__ void greet() { printf("kernel\n"); }
__global__ void take_from_heap(void **block) { *block = malloc(16); }

static void variables() {
    CHECK(tally == 7);
    int fresh[2] = {30, 40}, *address = nullptr;
    CHECK(!cudaMemcpyToSymbol(table, fresh, sizeof fresh, 2 * sizeof(int)));
    count<<<1, 2>>>();
    CHECK(!cudaDeviceSynchronize() && tally == 67);
    CHECK(cudaMemcpyToSymbol(table, fresh, sizeof fresh, 3 * sizeof(int)) == cudaErrorInvalidValue);
    CHECK(!cudaGetSymbolAddress((void **)&address, table) && !cudaMemcpy(fresh, address, 4, cudaMemcpyDefault));
    CHECK(fresh[0] == 1);
    CHECK(!cudaDeviceReset());
    count<<<1, 1>>>();
    CHECK(!cudaDeviceSynchronize() && tally == 10);
}

static void errors() {
    void *data = nullptr;
    CHECK(cudaMalloc(&data, size_t(1) << 50) == cudaErrorMemoryAllocation);
    CHECK(cudaPeekAtLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaErrorMemoryAllocation);
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(cudaFree(&data) == cudaErrorInvalidValue && cudaSetDevice(1) == cudaErrorInvalidDevice);
    CHECK(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorInvalidDevice && !cudaCtxResetPersistingL2Cache());
    narrow<<<0, 1>>>();
    CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
    narrow<<<1, 65>>>();
    CHECK(cudaGetLastError() != cudaSuccess);
    narrow<<<1, 1, 49 << 10>>>();
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
    CHECK(cudaLaunchCooperativeKernel((void *)narrow, 1 << 20, 1, nullptr) == cudaErrorCooperativeLaunchTooLarge);
    CHECK(cudaDestroyExternalMemory(nullptr) == cudaErrorNotSupported && cudaDestroyExternalMemory(nullptr));
    cudaGetLastError();
}

static void threads() {
    int *sums = nullptr, found[32];
    CHECK(!cudaMalloc(&sums, sizeof found) && !cudaMemset(sums, 0, sizeof found));
    std::vector<std::thread> all;
    for (int i = 1; i <= 4; i++)
        all.emplace_back([=] {
            for (int round = 0; round < 200; round++)
                add<<<1, 32, 0, cudaStreamPerThread>>>(sums, i);
            cudaSetDevice(9); // an error of this thread's own
        });
    for (std::thread &thread : all)
        thread.join();
    CHECK(!cudaGetLastError() && !cudaMemcpy(found, sums, sizeof found, cudaMemcpyDeviceToHost));
    CHECK(found[31] == 2000);
}

static float time_of(cudaStream_t first, cudaStream_t second, float *data) {
    cudaEvent_t start, end;
    float milliseconds = 0;
    cudaEventCreate(&start), cudaEventCreate(&end);
    cudaEventRecord(start);
    busy<<<1, 1, 0, first>>>(data);
    busy<<<1, 1, 0, second>>>(data + 32);
    cudaEventRecord(end);
    CHECK(!cudaEventSynchronize(end) && !cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
}

static void times() {
    float *data = nullptr;
    cudaStream_t one, other;
    cudaMalloc(&data, 64 * sizeof *data), cudaMemset(data, 0, 64 * sizeof *data);
    cudaStreamCreate(&one), cudaStreamCreate(&other);
    time_of(one, one, data);
    float in_turn = time_of(one, one, data), at_once = time_of(one, other, data);
    // The host takes 2 microseconds to submit the first launch.
    CHECK(in_turn > 0.008f && in_turn < 1 && fabsf(at_once - (in_turn / 2 + 0.002f)) < 0.001f);
}

// The microseconds from an event in `first` to an event in `last`, with the work between them.
template <typename Work> static float span_of(cudaStream_t first, cudaStream_t last, Work work) {
    cudaEvent_t start, end;
    float milliseconds = 0;
    cudaEventCreate(&start), cudaEventCreate(&end), cudaDeviceSynchronize();
    cudaEventRecord(start, first), work(), cudaEventRecord(end, last);
    CHECK(!cudaEventSynchronize(end) && !cudaEventElapsedTime(&milliseconds, start, end));
    return 1000 * milliseconds;
}

// The A100 uploads 25.1 GB a second and downloads 26, and each copy also takes 2.5 microseconds.
static void copy_times() {
    const size_t size = 251000;
    const float UP = 12.5f, DOWN = 2.5f + size / 26000.0f;
    char *host = nullptr, *device = nullptr;
    cudaStream_t one, other, apart;
    cudaEvent_t uploaded;
    cudaMallocHost(&host, 2 * size), cudaMalloc(&device, 2 * size), cudaEventCreate(&uploaded);
    cudaMemset(device, 0, 2 * size);
    cudaStreamCreate(&one), cudaStreamCreate(&other), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    auto up = [&](cudaStream_t stream) { cudaMemcpyAsync(device, host, size, cudaMemcpyDefault, stream); };
    auto down = [&](cudaStream_t stream) { cudaMemcpyAsync(host + size, device + size, size, cudaMemcpyDefault, stream); };
    auto is = [](float found, float expected) { return fabsf(found - expected) < 0.01f; };
    CHECK(is(span_of(one, one, [&] { up(one); }), UP));
    // Each direction has one copy engine. The host submits the second copy 2.5 microseconds later.
    auto up_elsewhere = [&] { cudaMemcpyAsync(device + size, host, size, cudaMemcpyDefault, other); };
    CHECK(is(span_of(0, 0, [&] { up(one), up_elsewhere(); }), 2 * UP));
    CHECK(is(span_of(0, 0, [&] { up(one), down(other); }), 2.5f + DOWN));
    CHECK(is(span_of(one, other, [&] {
        up(one), cudaEventRecord(uploaded, one), cudaStreamWaitEvent(other, uploaded), down(other);
    }), UP + DOWN));
    // The default stream and a non-blocking one do not wait for each other.
    CHECK(is(span_of(0, 0, [&] { up(apart); }), 2.5f));
    CHECK(is(span_of(apart, apart, [&] { up(0); }), 2.5f));
    CHECK(is(span_of(one, one, [&] { up(0); }), UP));
}

// The kernel's text comes when the host next waits.
static void printing() {
    greet<<<1, 1>>>();
    puts("launched");
    cudaDeviceSynchronize();
    puts("waited");
}

static void heap() {
    void **block = nullptr;
    size_t size = 0;
    CHECK(!cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20) && !cudaMallocManaged(&block, sizeof *block));
    take_from_heap<<<1, 1>>>(block);
    CHECK(!cudaDeviceSynchronize() && *block);
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 << 20) == cudaErrorInvalidValue);
    CHECK(!cudaDeviceReset() && !cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize) && size == 8 << 20);
}

// An SM of the A100 has 164 KiB of shared memory, of which each block costs 1 KiB more than it asks for.
static void occupancy() {
    auto blocks_of = [](int threads, size_t shared_bytes) {
        int blocks = -1;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, narrow, threads, shared_bytes);
        return blocks;
    };
    CHECK(blocks_of(64, 40 << 10) == 4 && blocks_of(65, 0) == 0 && blocks_of(64, 49 << 10) == 0);
    CHECK(!cudaFuncSetAttribute(narrow, cudaFuncAttributeMaxDynamicSharedMemorySize, 49 << 10));
    CHECK(blocks_of(64, 49 << 10) == 3);
}

static void textures() {
    uchar4 texels[2] = {{0, 255, 51, 0}, {255, 255, 153, 0}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    float4 *out = nullptr;
    cudaMallocManaged(&out, sizeof *out);
    CHECK(!cudaMallocArray(&resource.res.array.array, &format, 2, 1));
    CHECK(!cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 8, 8, 1, cudaMemcpyHostToDevice));
    sampling.filterMode = cudaFilterModeLinear;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr) == cudaErrorInvalidFilterSetting);
    sampling.readMode = cudaReadModeNormalizedFloat;
    CHECK(!cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sample<<<1, 1>>>(texture, out);
    CHECK(!cudaDeviceSynchronize() && out->x == 0.5f && out->y == 1 && out->z > 0.399f && out->z < 0.401f);
}

static cudaError_t make_array(cudaExtent extent, unsigned flags) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    cudaArray_t array;
    return cudaMalloc3DArray(&array, &format, extent, flags);
}

static cudaError_t make_pitched(char *start, size_t height, size_t pitch) {
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, cudaCreateChannelDesc<char>(), 8, height, pitch};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

static void limits() {
    cudaDeviceProp gpu;
    char *bytes = nullptr;
    CHECK(!cudaGetDeviceProperties(&gpu, 0) && !cudaMalloc(&bytes, 4 << 20));
    size_t pitch = gpu.texturePitchAlignment, rows = gpu.maxTexture2DLinear[1];
    CHECK(!make_pitched(bytes + gpu.textureAlignment, rows, pitch) && make_pitched(bytes, rows + 1, pitch));
    CHECK(make_pitched(bytes, 1, pitch + 4) && make_pitched(bytes + gpu.textureAlignment / 2, 1, pitch));
    CHECK(make_pitched(bytes, 1, gpu.maxTexture2DLinear[2] + pitch));
    size_t height = gpu.maxTexture2D[1], side = gpu.maxTexture3D[0], layers = gpu.maxTexture2DLayered[2];
    CHECK(!make_array({1, height, 0}, 0) && make_array({1, height + 1, 0}, 0));
    CHECK(!make_array({side, 1, 1}, 0) && make_array({side + 1, 1, 1}, 0));
    CHECK(!make_array({1, 1, layers}, cudaArrayLayered) && make_array({1, 1, layers + 1}, cudaArrayLayered));
    CHECK(!make_array({2, 2, 6}, cudaArrayCubemap) && make_array({2, 3, 6}, cudaArrayCubemap));
    char two[2];
    CHECK(cudaMemcpy2D(two, gpu.memPitch + 1, bytes, 1, 1, 2, cudaMemcpyDefault) == cudaErrorInvalidPitchValue);
}

int main() {
    variables(), errors(), threads(), times(), copy_times(), printing(), textures(), limits(), heap(), occupancy();
    puts("done");
}
