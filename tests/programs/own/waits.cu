// Kernels that wait: for the host, for another stream, or for the clock. With no argument it runs the
// correct parts, and prints what fails. An argument names a deadlock.
#include <cstdio>
#include <cstring>

#define CHECK(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))

__global__ void await(int *out, const int *data, volatile int *flag) {
    while (!*flag) {
    }
    __threadfence_system();
    out[threadIdx.x] += *data;
}
__global__ void await_by_atomics(int *out, const int *data, int *flag) {
    while (!atomicAdd(flag, 0)) {
    }
    __threadfence();
    *out = *data;
}
__global__ void await_for_a_while(int *has_timed_out, volatile int *flag, long long cycles) {
    long long start = clock64();
    while (!*flag && clock64() - start < cycles) {
    }
    *has_timed_out = !*flag;
}
__global__ void publish(int *data, int value, volatile int *flag) { *data = value, __threadfence(), *flag = 1; }
__global__ void add(int *out, int value) { *out += value; }
// Answers each request with its square.
__global__ void serve(volatile int *box, int rounds) {
    for (int round = 1; round <= rounds; round++) {
        box[0] = round;
        while (box[1] != round) {
        }
        box[3] = box[2] * box[2], __threadfence_system();
    }
    box[0] = rounds + 1;
}
__global__ void take_turns(volatile int *turn, volatile int *digits, int side) {
    for (int round = 0; round < 3; round++) {
        while (*turn != side) {
        }
        *digits = *digits * 10 + side + 1, __threadfence(), *turn = !side;
    }
}

static cudaStream_t one, other;
static int *device, *pinned, *managed;

static void clear() {
    CHECK(!cudaDeviceSynchronize());
    cudaMemset(device, 0, 4096), cudaDeviceSynchronize(), memset(pinned, 0, 4096), memset(managed, 0, 4096);
}
static int on_device(int index) {
    int value = -1;
    CHECK(!cudaMemcpy(&value, device + index, 4, cudaMemcpyDefault));
    return value;
}
static void raise_flag(void *flag) { *(volatile int *)flag = 1; }

static void released_by_the_host(int *words) {
    cudaEvent_t event;
    int staged = 100;
    clear(), cudaEventCreate(&event);
    await<<<1, 32, 0, one>>>(device, words + 1, words);
    cudaMemcpyAsync(device + 1, &staged, 4, cudaMemcpyDefault, one), staged = 0;
    cudaEventRecord(event, one), cudaStreamWaitEvent(other, event);
    add<<<1, 1, 0, other>>>(device + 1, 20);
    CHECK(cudaStreamQuery(one) == cudaErrorNotReady && cudaEventQuery(event) == cudaErrorNotReady);
    words[1] = 7, raise_flag(words);
    CHECK(!cudaEventSynchronize(event) && on_device(0) == 7 && on_device(1) == 120 && on_device(31) == 7);
}

static void released_by_commands() {
    const int values[] = {1, 8};
    clear();
    await<<<1, 1, 0, one>>>(device, device + 3, device + 2);
    cudaMemcpyAsync(device + 3, values + 1, 4, cudaMemcpyDefault, other);
    cudaMemcpyAsync(device + 2, values, 4, cudaMemcpyDefault, other);
    CHECK(on_device(0) == 8);
    clear();
    await_by_atomics<<<1, 1, 0, one>>>(device, device + 3, device + 2);
    add<<<1, 1, 0, other>>>(device + 3, 9), cudaMemsetAsync(device + 2, 1, 4, other);
    CHECK(on_device(0) == 9);
    clear();
    await<<<1, 1, 0, one>>>(device, device + 3, device + 2);
    publish<<<1, 1, 0, other>>>(device + 3, 10, device + 2);
    CHECK(on_device(0) == 10);
    clear(), pinned[1] = 11;
    await<<<1, 1, 0, one>>>(device, pinned + 1, pinned);
    cudaLaunchHostFunc(other, raise_flag, pinned);
    CHECK(on_device(0) == 11);
}

// The consumer is captured before the producer that it runs beside, and the graph is gone by the release.
static void in_a_graph() {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaEvent_t event;
    clear(), cudaEventCreate(&event);
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    await<<<1, 1, 0, one>>>(device, pinned + 1, pinned);
    cudaEventRecord(event, one), cudaStreamWaitEvent(other, event);
    await<<<1, 1, 0, one>>>(device, device + 3, device + 2);
    publish<<<1, 1, 0, other>>>(device + 3, 30, device + 2);
    cudaEventRecord(event, other), cudaStreamWaitEvent(one, event);
    CHECK(!cudaStreamEndCapture(one, &graph) && !cudaGraphInstantiate(&exec, graph));
    CHECK(!cudaGraphLaunch(exec, one) && !cudaGraphExecDestroy(exec));
    pinned[1] = 4, raise_flag(pinned);
    CHECK(on_device(0) == 34);
}

// The host makes no call while it talks to the kernels.
static void conversations() {
    volatile int *box = pinned;
    clear();
    await<<<1, 1, 0, one>>>(device, pinned + 9, pinned + 8);
    publish<<<1, 1, 0, one>>>(pinned + 10, 12, pinned + 11);
    raise_flag(pinned + 8);
    while (!box[11]) {
    }
    CHECK(box[10] == 12);
    clear();
    serve<<<1, 1>>>(box, 5);
    for (int round = 1; round <= 5; round++) {
        while (box[0] != round) {
        }
        box[2] = round + 1, box[1] = round;
        while (box[0] == round) {
        }
        CHECK(box[3] == (round + 1) * (round + 1));
    }
    clear();
    take_turns<<<1, 1, 0, one>>>(device, device + 1, 1);
    take_turns<<<1, 1, 0, other>>>(device, device + 1, 0);
    CHECK(on_device(1) == 121212);
}

static void timeouts() {
    clear();
    await_for_a_while<<<1, 1>>>(device, pinned, 1LL << 40), raise_flag(pinned);
    CHECK(on_device(0) == 0);
    await_for_a_while<<<1, 1>>>(device, pinned + 1, 2000000);
    CHECK(on_device(0) == 1);
}

static void deadlock(const char *part) {
    if (!strcmp(part, "mutual")) {
        take_turns<<<1, 1, 0, one>>>(device, device + 1, 0);
        take_turns<<<1, 1, 0, other>>>(device, device + 1, 2);
    } else {
        await<<<1, 1, 0, one>>>(device, device + 1, pinned);
    }
    if (!strcmp(part, "behind"))
        cudaMemsetAsync(pinned, 1, 4, one);
    if (strcmp(part, "exit"))
        CHECK(cudaDeviceSynchronize() == cudaErrorLaunchTimeout), raise_flag(pinned);
}

int main(int argc, char **argv) {
    cudaStreamCreate(&one), cudaStreamCreate(&other);
    cudaMalloc(&device, 4096), cudaMallocHost(&pinned, 4096), cudaMallocManaged(&managed, 4096);
    clear();
    if (argc > 1)
        return deadlock(argv[1]), 0;
    released_by_the_host(pinned), released_by_the_host(managed), released_by_commands(), in_a_graph();
    conversations(), timeouts();
    puts("done");
}
