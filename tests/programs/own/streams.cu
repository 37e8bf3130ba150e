// Time, streams, graphs and races in a whole program. With no argument it runs the correct parts, and
// prints what fails. An argument names another part, mostly a mistake whose lines are marked with it.
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) puts("no NVTX")
#define nvtxRangePop()
#endif

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))

// What --default-stream=per-thread makes of cudaMemsetAsync.
extern "C" cudaError_t cudaMemsetAsync_ptsz(void *, int, size_t, cudaStream_t);

__global__ void fill(int *out, int value, int stride) {
    out[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = value; // streams threads managed graph
}
__global__ void twice(int *out, const int *in) {
    int value = in[threadIdx.x]; // streams graph input
    out[threadIdx.x] = 2 * value;
}
__global__ void count(int *total) { atomicAdd(total, 1); } // clear zeros
__global__ void linger(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}
__global__ void publish(int *data, volatile int *flag) { *data = 5, __threadfence_system(), *flag = 1; }
__global__ void await(int *out, const int *data, volatile int *flag) {
    while (!*flag) {
    }
    *out = *data;
}
__global__ void borrow(int *out) {
    int *block = (int *)malloc(5 << 20); // over half of the heap
    *block = 1, *out = (int)(size_t)block;
    asm volatile("" ::: "memory");
    free(block);
}
__global__ void greet() { printf("hello\n"); }

const int N = 4096;
static cudaStream_t one, other, apart;
static cudaEvent_t before, after;
static int *device, *pinned, *managed;

template <typename Work> static float microseconds_of(Work work) {
    float milliseconds = 0;
    cudaDeviceSynchronize(), cudaEventRecord(before), work(), cudaEventRecord(after);
    CHECK(!cudaEventSynchronize(after) && !cudaEventElapsedTime(&milliseconds, before, after));
    return 1000 * milliseconds;
}

static bool is_near(double found, double expected) { return fabs(found - expected) < 0.01; }

// The A100's figures: 25.1 GB/s from pinned memory and 11.2 from pageable, 2.5 us for a copy and 4 for
// a wait; page faults move 6 GB/s after 200 us.
static void link_times() {
    static int pageable[N];
    const double bytes = sizeof pageable;
    CHECK(is_near(microseconds_of([] { cudaMemcpy(device, pinned, 4 * N, cudaMemcpyDefault); }), 6.5 + bytes / 25100));
    CHECK(is_near(microseconds_of([] { cudaMemcpy(device, pageable, 4 * N, cudaMemcpyDefault); }), 6.5 + bytes / 11200));
    auto launch = [] { fill<<<N / 256, 256>>>(managed, 1, 1); };
    microseconds_of(launch);
    float resident = microseconds_of(launch);
    managed[0] = 2;
    CHECK(fabs(microseconds_of(launch) - resident - (200 + bytes / 6000)) < 1);
    managed[0] = 2;
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    CHECK(is_near(microseconds_of([=] { cudaMemPrefetchAsync(managed, 4 * N, gpu, 0); }), 2.5 + bytes / 25100));
    CHECK(microseconds_of(launch) < resident + 1);
    int is_read_mostly = 0;
    cudaMemAdvise(managed, 4 * N, cudaMemAdviseSetReadMostly, gpu);
    CHECK(!cudaMemRangeGetAttribute(&is_read_mostly, 4, cudaMemRangeAttributeReadMostly, managed, 4 * N) && is_read_mostly);
    CHECK(managed[0] == 1 && microseconds_of([] { twice<<<1, 32>>>(device, managed); }) < 100);
    cudaMemAdvise(managed, 4 * N, cudaMemAdviseUnsetReadMostly, gpu);
    // Each thread writes a sector of its own in the host's memory, at 26 GB/s, after a launch of 2 us.
    int *mapped = nullptr;
    cudaMallocHost(&mapped, 32 * 2 * N);
    CHECK(is_near(microseconds_of([=] { fill<<<2 * N / 256, 256>>>(mapped, 1, 8); }), 2 + 32 * 2 * N / 26000.0));
}

// For a GPU of 1 MHz, whose kernels take far longer than simulating them does. The host's work only adds.
static void clocks() {
    timeval day[2];
    auto start = std::chrono::steady_clock::now();
    clock_t ticks = clock();
    gettimeofday(&day[0], nullptr);
    cudaEventRecord(before), linger<<<1, 1>>>(20000), cudaEventRecord(after);
    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, before, after) == cudaErrorNotReady);
    CHECK(cudaStreamQuery(0) == cudaErrorNotReady && !cudaStreamQuery(apart) && !cudaGetLastError());
    while (cudaEventQuery(after) == cudaErrorNotReady)
        usleep(100);
    CHECK(std::chrono::steady_clock::now() - start > std::chrono::milliseconds(20));
    linger<<<1, 1>>>(500000), cudaDeviceSynchronize();
    gettimeofday(&day[1], nullptr);
    CHECK((day[1].tv_sec - day[0].tv_sec) * 1000000 + day[1].tv_usec - day[0].tv_usec > 519000);
    CHECK(clock() - ticks > CLOCKS_PER_SEC / 2);
    CHECK(microseconds_of([] { usleep(3000); }) >= 3000);

    // A deadline lies in the program's time, however far that is from the system's.
    sem_t never;
    timespec deadline, now;
    sem_init(&never, 0, 0), clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec += 3000000) / 1000000000, deadline.tv_nsec %= 1000000000;
    sem_timedwait(&never, &deadline), clock_gettime(CLOCK_REALTIME, &now);
    CHECK((now.tv_sec - deadline.tv_sec) * 1000000000 + now.tv_nsec - deadline.tv_nsec > -100000);
}

static void default_streams() {
    linger<<<1, 1, 0, one>>>(100000);
    cudaMemsetAsync_ptsz(device, 0, 4, 0), cudaStreamSynchronize(cudaStreamPerThread);
    CHECK(cudaStreamQuery(one) == cudaErrorNotReady);
    cudaMemsetAsync(device, 0, 4, 0), cudaStreamSynchronize(0);
    CHECK(!cudaStreamQuery(one));
}

static void orderly_streams() {
    fill<<<2, 256, 0, one>>>(device, 1, 2), fill<<<2, 256, 0, other>>>(device + 1, 2, 2);
    cudaEventRecord(after, one), cudaStreamWaitEvent(other, after);
    cudaMemcpyAsync(pinned, device, 400, cudaMemcpyDefault, other);
    pinned[100] = 7; // the next byte of the same page
    cudaLaunchHostFunc(other, [](void *) { pinned[101] = pinned[98] + pinned[99]; }, nullptr);
    cudaStreamSynchronize(other);
    CHECK(pinned[101] == 3);
    count<<<1, 32, 0, one>>>(device), count<<<1, 32, 0, other>>>(device), cudaDeviceSynchronize();

    // The second kernel gets the block of the heap that the first has freed.
    borrow<<<1, 1, 0, one>>>(pinned), borrow<<<1, 1, 0, other>>>(pinned + 1), cudaDeviceSynchronize();
    CHECK(pinned[0] == pinned[1]);

    pinned[1] = 0;
    publish<<<1, 1, 0, one>>>(pinned, pinned + 1);
    while (!((volatile int *)pinned)[1]) {
    }
    CHECK(pinned[0] == 5);
    publish<<<1, 1, 0, one>>>(device, device + 1), await<<<1, 1, 0, other>>>(device + 2, device, device + 1);
    cudaDeviceSynchronize();
}

static volatile sig_atomic_t signals;

// Protected pages must not show to system calls, to a child, or to the program's own handlers.
static void guarded_pages() {
    signal(SIGSEGV, [](int) { signals = signals + 1; });
    FILE *file = tmpfile();
    fill<<<N / 256, 256>>>(managed, 9, 1), cudaDeviceSynchronize();
    CHECK(fwrite(managed, 4, N, file) == N && !fseek(file, 0, SEEK_SET));
    cudaMemcpyAsync(pinned, device, 8, cudaMemcpyDefault, one);
    CHECK(fread(pinned + 2, 4, N - 2, file) == N - 2 && pinned[2] == 9);
    CHECK(pread(fileno(file), pinned + 2, 4, 0) == 4 && signals == 0);
    fill<<<1, 1>>>(managed, 8, 1), cudaDeviceSynchronize(), fflush(stdout);
    int status = 0;
    if (fork() == 0)
        _exit(managed[0]);
    CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 8);
    raise(SIGSEGV);
    CHECK(signals == 1);
    signal(SIGSEGV, SIG_DFL), fclose(file);
}

static int result_of(cudaGraphExec_t exec) {
    pinned[0] = -1;
    CHECK(!cudaGraphLaunch(exec, apart) && !cudaStreamSynchronize(apart));
    return pinned[0];
}

static cudaGraph_t captured(int value, bool joins) {
    cudaGraph_t graph = nullptr;
    int *scratch = nullptr;
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 128, one);
    cudaEventRecord(before, one), cudaStreamWaitEvent(other, before);
    fill<<<1, 16, 0, one>>>(scratch, value, 1), fill<<<1, 16, 0, other>>>(scratch + 16, value, 1);
    if (joins)
        cudaEventRecord(after, other), cudaStreamWaitEvent(one, after);
    twice<<<1, 32, 0, one>>>(device, scratch);
    cudaMemcpyAsync(pinned, device + 31, 4, cudaMemcpyDefault, one), cudaFreeAsync(scratch, one);
    CHECK(cudaStreamEndCapture(one, &graph) == (joins ? cudaSuccess : cudaErrorStreamCaptureUnjoined));
    return graph;
}

static void captured_graphs() {
    cudaGraph_t graph = captured(3, true), changed = captured(4, true), empty;
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo info;
    size_t nodes = 0, edges = 0;
    cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    CHECK(nodes == 6 && edges == 6 && !cudaGraphInstantiate(&exec, graph) && !cudaGraphDestroy(graph));
    CHECK(result_of(exec) == 6 && result_of(exec) == 6);
    CHECK(!cudaGraphExecUpdate(exec, changed, &info) && result_of(exec) == 8);
    CHECK(!cudaGraphCreate(&empty, 0) && cudaGraphExecUpdate(exec, empty, &info) == cudaErrorGraphExecUpdateFailure);
    CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged && !captured(3, false));

    CHECK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal) == cudaErrorStreamCaptureUnsupported);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    CHECK(cudaStreamSynchronize(one) == cudaErrorStreamCaptureUnsupported);
    CHECK(cudaStreamEndCapture(one, &graph) == cudaErrorStreamCaptureInvalidated && !graph);
    cudaGetLastError();
}

static void built_graphs(bool forgets_edge) {
    cudaGraph_t child, graph, clone;
    cudaGraphNode_t set, inner, kernel, copy, host;
    cudaGraphExec_t exec;
    int *out = device + 32, value = 5, stride = 1;
    void *filling[] = {&device, &value, &stride}, *doubling[] = {&out, &device};
    cudaMemsetParams pattern = {out, 0, 0x0102, 2, 64, 1};
    cudaKernelNodeParams first = {(void *)fill, 1, 32, 0, filling}, second = {(void *)twice, 1, 32, 0, doubling};
    cudaHostNodeParams increment = {[](void *) { pinned[0]++; }};
    cudaGraphCreate(&child, 0), cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&kernel, child, nullptr, 0, &first); // graph
    cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &pattern);
    cudaGraphAddChildGraphNode(&inner, graph, nullptr, 0, child);
    cudaGraphAddKernelNode(&kernel, graph, &set, 1, &second); // graph
    cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, pinned, out, 4, cudaMemcpyDefault);
    cudaGraphAddHostNode(&host, graph, &copy, 1, &increment);
    cudaGraphAddDependencies(graph, &inner, &kernel, nullptr, !forgets_edge);
    CHECK(!cudaGraphClone(&clone, graph) && !cudaGraphNodeFindInClone(&kernel, kernel, clone));
    CHECK(!cudaGraphInstantiate(&exec, clone) && result_of(exec) == 11);
    if (forgets_edge)
        return;
    CHECK(!cudaGraphNodeSetEnabled(exec, kernel, 0) && result_of(exec) == 0x01020103);
    filling[0] = &out, value = 20;
    CHECK(!cudaGraphExecKernelNodeSetParams(exec, kernel, &first) && !cudaGraphNodeSetEnabled(exec, kernel, 1));
    CHECK(result_of(exec) == 21);
    CHECK(!cudaGraphKernelNodeGetParams(kernel, &first) && *(int **)first.kernelParams[1] == device);
    CHECK(!cudaGraphAddDependencies(graph, &host, &set, nullptr, 1) && cudaGraphInstantiate(&exec, graph));
    cudaGetLastError();
}

static void *fill_in_own_stream(void *) {
    fill<<<1, 32, 0, cudaStreamPerThread>>>(device, 1, 1); // threads
    cudaStreamSynchronize(cudaStreamPerThread);
    return nullptr;
}

static void mistake(const char *name) {
    auto is = [=](const char *other) { return !strcmp(name, other); };
    static int results[N];
    if (is("streams")) {
        fill<<<1, 32, 0, one>>>(device, 1, 1);           // streams
        twice<<<1, 32, 0, other>>>(device + 32, device); // streams
    } else if (is("clear")) {
        cudaMemset(device, 0, 4);           // clear
        count<<<1, 32, 0, apart>>>(device); // clear
    } else if (is("threads")) {
        pthread_t threads[2];
        for (pthread_t &thread : threads)
            pthread_create(&thread, nullptr, fill_in_own_stream, nullptr);
        for (pthread_t thread : threads)
            pthread_join(thread, nullptr);
    } else if (is("managed")) {
        fill<<<1, 32>>>(managed + 32, 1, 1); // managed
        for (int i = 0; i < 64; i++)
            results[i] = ((volatile int *)managed)[i]; // managed
    } else if (is("pinned")) {
        cudaMemcpyAsync(device, pinned, 4 * N, cudaMemcpyDefault, one); // pinned
        memset(pinned, 0, 4 * N);                                       // pinned
    } else if (is("input")) {
        managed[3] = 0;
        twice<<<1, 32>>>(device, managed); // input
        managed[3] = 1;                    // input
    } else if (is("graph")) {
        built_graphs(true);
    } else if (is("unwritten")) {
        int *fresh = nullptr;
        cudaMalloc(&fresh, 4000), fill<<<1000 / 256, 256>>>(fresh, 1, 1);
        cudaMemcpy(results, fresh, 4000, cudaMemcpyDefault); // unwritten
    } else if (is("zeros")) {
        count<<<1, 32>>>(managed); // zeros
    } else if (is("blank")) {
        int *fresh = nullptr;
        cudaMallocHost(&fresh, 4 * N);
        cudaMemcpy(device, fresh, 4 * N, cudaMemcpyDefault); // blank
    } else if (is("printf")) {
        greet<<<1, 1>>>(); // printf
        return;
    } else if (is("timeline")) {
        nvtxRangePushA("round trip");
        cudaMemcpyAsync(device, pinned, 4 * N, cudaMemcpyDefault, one); // timeline
        fill<<<1, 32, 0, one>>>(device, 1, 1);
        cudaMemcpy(results, device, 4 * N, cudaMemcpyDefault);
        nvtxRangePop();
    }
    cudaDeviceSynchronize();
}

int main(int argc, char **argv) {
    cudaStreamCreate(&one), cudaStreamCreate(&other), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&before), cudaEventCreate(&after);
    cudaMalloc(&device, 4 * N), cudaMallocHost(&pinned, 4 * N), cudaMallocManaged(&managed, 4 * N);
    memset(pinned, 0, 4 * N);
    if (argc > 1)
        return strcmp(argv[1], "clocks") ? mistake(argv[1]) : clocks(), 0;
    link_times(), default_streams(), orderly_streams(), guarded_pages(), captured_graphs(), built_graphs(false);
    puts("done");
}
