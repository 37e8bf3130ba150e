// Launches from kernels, conditional graphs, surfaces, cube maps and memory pools. It prints what fails. With an argument, it may race.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))

struct Digit {
    char value;
    double weight;
};

__global__ void append(long long *number, Digit digit) { *number = *number * (int)digit.weight + digit.value; }

// A tail launch follows all other launches of its grid, and all that those launch in turn.
__global__ void nest(long long *number, int depth) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, {char(depth), 10});
    if (depth > 1)
        nest<<<1, 1, 0, cudaStreamFireAndForget>>>(number, depth - 1);
}

__global__ void count_down(int *left) {
    if (--*left > 0)
        count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(left);
}

// The PTX declares a child that is defined after its parent.
__global__ void fill_row(int *row, int value);
__global__ void fill_triangle(int *cells) { fill_row<<<1, threadIdx.x + 1>>>(cells + 4 * threadIdx.x, threadIdx.x + 1); }
__global__ void fill_row(int *row, int value) { row[threadIdx.x] = value; }

__global__ void use_runtime(long long *numbers) {
    cudaStream_t first, second;
    cudaEvent_t event;
    int lanes = 0;
    CHECK(!cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking) && !cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    CHECK(!cudaEventCreateWithFlags(&event, cudaEventDisableTiming) && !cudaMemsetAsync(numbers, 0, 16, first));
    append<<<1, 1, 0, first>>>(numbers, {4, 10});
    CHECK(!cudaEventRecord(event, first) && !cudaStreamWaitEvent(second, event));
    CHECK(!cudaMemcpyAsync(numbers + 1, numbers, 8, cudaMemcpyDeviceToDevice, second));
    append<<<1, 1, 0, second>>>(numbers + 1, {2, 10});
    CHECK(!cudaGetLastError() && !cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0) && lanes == 32);
    append<<<1, 1025>>>(numbers, {9, 10});
    printf("%s\n", cudaGetErrorName(cudaPeekAtLastError()));
    CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration && !cudaGetLastError());
}

static void launches() {
    long long *numbers = nullptr;
    int *cells = nullptr;
    cudaMallocManaged(&numbers, 2 * sizeof *numbers), cudaMallocManaged(&cells, 16 * sizeof *cells);
    *numbers = 0;
    nest<<<1, 1>>>(numbers, 4);
    CHECK(!cudaDeviceSynchronize() && *numbers == 1234);
    *cells = 100;
    count_down<<<1, 1>>>(cells);
    CHECK(!cudaDeviceSynchronize() && *cells == 0);
    memset(cells, 0, 16 * sizeof *cells);
    fill_triangle<<<1, 4>>>(cells);
    const int triangle[] = {1, 0, 0, 0, 2, 2, 0, 0, 3, 3, 3, 0, 4, 4, 4, 4};
    CHECK(!cudaDeviceSynchronize() && memcmp(cells, triangle, sizeof triangle) == 0);
    use_runtime<<<1, 1>>>(numbers);
    CHECK(!cudaDeviceSynchronize() && numbers[0] == 4 && numbers[1] == 42);
}

__global__ void decide(cudaGraphConditionalHandle handle, long long *number) { cudaGraphSetConditional(handle, *number < 100); }

static cudaGraph_t *add_conditional(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                                    cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    cudaGraphNode_t node;
    parameters.conditional = {handle, type, bodies};
    CHECK(!cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
    return parameters.conditional.phGraph_out;
}

// The graph is: switch (1) { case 1: do append(7) while (number < 100) }
static void conditions() {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphConditionalHandle choice, goes_on;
    cudaStream_t stream;
    long long *number = nullptr;
    cudaMallocManaged(&number, sizeof *number), cudaStreamCreate(&stream), cudaGraphCreate(&graph, 0);
    CHECK(!cudaGraphConditionalHandleCreate(&choice, graph, 1, cudaGraphCondAssignDefault));
    CHECK(!cudaGraphConditionalHandleCreate(&goes_on, graph, 1, cudaGraphCondAssignDefault));
    cudaGraph_t *cases = add_conditional(graph, choice, cudaGraphCondTypeSwitch, 3),
                loop = *add_conditional(cases[1], goes_on, cudaGraphCondTypeWhile, 1);
    CHECK(!cudaStreamBeginCaptureToGraph(stream, loop, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(number, {7, 10});
    decide<<<1, 1, 0, stream>>>(goes_on, number);
    CHECK(!cudaStreamEndCapture(stream, &loop) && !cudaGraphInstantiate(&exec, graph));
    CHECK(cudaGraphDestroy(loop) == cudaErrorInvalidValue && cudaGetLastError() && !cudaGraphDestroy(graph));
    *number = 0;
    CHECK(!cudaGraphLaunch(exec, stream) && !cudaDeviceSynchronize() && *number == 777);
    CHECK(!cudaGraphLaunch(exec, stream) && !cudaDeviceSynchronize() && *number == 7777);
}

// Texel (x, y) of layer l gets 100 l + 10 y + x.
__global__ void paint(cudaSurfaceObject_t faces) {
    surfCubemapLayeredwrite(100.0f * threadIdx.z + 10 * threadIdx.y + threadIdx.x, faces, 4 * threadIdx.x, threadIdx.y,
                            threadIdx.z);
}

// Reading the clock makes the results those of the machine code.
template <bool is_timed> __global__ void look(cudaSurfaceObject_t faces, cudaTextureObject_t cubes, float *out) {
    out[0] = surf2DLayeredread<float2>(faces, 0, 1, 7).y;
    out[1] = surf2DLayeredread<float>(faces, 80, -1, 2, cudaBoundaryModeClamp);
    out[2] = surf2DLayeredread<float>(faces, 8, 0, 2, cudaBoundaryModeZero);
    const float3 ways[] = {{2, 1, -1}, {-2, 1, -1}, {1, 2, -1}, {1, -2, -1}, {1, -1, 2}, {1, -1, -2}};
    for (int i = 0; i < 6; i++)
        out[3 + i] = texCubemapLayered<float>(cubes, ways[i].x, ways[i].y, ways[i].z, 1);
    out[9] = is_timed ? clock() : 0;
}

static void surfaces() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaSurfaceObject_t faces;
    cudaTextureObject_t cubes;
    float *out = nullptr;
    cudaMallocManaged(&out, 10 * sizeof *out);
    CHECK(!cudaMallocArray(&resource.res.array.array, &format, 2, 2));
    CHECK(cudaCreateSurfaceObject(&faces, &resource) == cudaErrorInvalidValue && cudaGetLastError());
    CHECK(!cudaMalloc3DArray(&resource.res.array.array, &format, {2, 2, 12},
                             cudaArrayCubemap | cudaArrayLayered | cudaArraySurfaceLoadStore));
    CHECK(!cudaCreateSurfaceObject(&faces, &resource) && !cudaCreateTextureObject(&cubes, &resource, &sampling, nullptr));
    paint<<<1, {2, 2, 12}>>>(faces);
    // The faces and their coordinates follow the table in the Programming Guide's "Cubemap Textures".
    const float expected[] = {711, 201, 0, 601, 700, 801, 911, 1011, 1110};
    for (int is_timed = 0; is_timed < 2; is_timed++) {
        (is_timed ? look<true> : look<false>)<<<1, 1>>>(faces, cubes, out);
        CHECK(!cudaDeviceSynchronize() && memcmp(out, expected, sizeof expected) == 0);
    }
    CHECK(!cudaDestroySurfaceObject(faces));
}

static uint64_t figure_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    uint64_t figure = 1;
    CHECK(!cudaMemPoolGetAttribute(pool, attribute, &figure));
    return figure;
}

static void pools() {
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t usual, own, current;
    uint64_t all = UINT64_MAX, none = 0;
    void *first = nullptr, *second = nullptr;
    CHECK(!cudaDeviceGetDefaultMemPool(&usual, 0) && !cudaMemPoolCreate(&own, &properties));
    CHECK(!cudaDeviceSetMemPool(0, own) && !cudaDeviceGetMemPool(&current, 0) && current == own);
    CHECK(!cudaMallocAsync(&first, 1024, 0) && !cudaMallocFromPoolAsync(&second, 2048, usual, 0));
    CHECK(figure_of(own, cudaMemPoolAttrUsedMemCurrent) == 1024 && figure_of(usual, cudaMemPoolAttrUsedMemCurrent) == 2048);
    // A pool keeps what is freed only up to its threshold.
    CHECK(!cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &all));
    CHECK(!cudaFreeAsync(first, 0) && !cudaFree(second) && !cudaDeviceSynchronize());
    CHECK(figure_of(own, cudaMemPoolAttrReservedMemCurrent) >= 1024 && !figure_of(usual, cudaMemPoolAttrReservedMemCurrent));
    CHECK(!cudaMemPoolTrimTo(own, 0) && !figure_of(own, cudaMemPoolAttrReservedMemCurrent));
    CHECK(!figure_of(own, cudaMemPoolAttrUsedMemCurrent) && figure_of(own, cudaMemPoolAttrUsedMemHigh) == 1024);
    CHECK(!cudaMemPoolSetAttribute(own, cudaMemPoolAttrUsedMemHigh, &none) && !figure_of(own, cudaMemPoolAttrUsedMemHigh));
    CHECK(!cudaMemPoolDestroy(own) && !cudaDeviceGetMemPool(&current, 0) && current == usual);
    CHECK(cudaMemPoolDestroy(usual) == cudaErrorInvalidValue && cudaMemPoolTrimTo(own, 0) == cudaErrorInvalidValue);
}

// Each block has a stream of its own, so nothing orders these children.
__global__ void fill_twice(int *cells) { fill_row<<<1, 1>>>(cells, blockIdx.x); }

// Rightly: the stores come before a barrier, and the load is of a cell that the child leaves alone.
// Wrongly, by `mistake`: with no barrier, with a load of the child's cell, or from another block.
// A tail launch puts the second right.
__global__ void hand_down(int *cells, int mistake) {
    cells[threadIdx.x + blockIdx.x * blockDim.x] = 1;
    if (mistake != 1)
        __syncthreads();
    if (threadIdx.x == 63 && blockIdx.x == gridDim.x - 1) {
        fill_row<<<1, 1, 0, mistake == 4 ? cudaStreamTailLaunch : cudaStreamFireAndForget>>>(cells, 2);
        cells[200] = cells[mistake == 2 || mistake == 4 ? 0 : 63];
    }
}

int main(int count, char **words) {
    if (count > 1 && words[1][0] <= '9') {
        int *cells = nullptr, mistake = words[1][0] - '0';
        cudaMalloc(&cells, 256 * sizeof *cells);
        hand_down<<<mistake == 3 ? 2 : 1, 64>>>(cells, mistake);
        return cudaDeviceSynchronize();
    }
    if (count > 1) {
        int *cells = nullptr;
        cudaMalloc(&cells, sizeof *cells);
        fill_twice<<<2, 1>>>(cells);
        return cudaDeviceSynchronize();
    }
    launches(), conditions(), surfaces(), pools();
    puts("done");
}
