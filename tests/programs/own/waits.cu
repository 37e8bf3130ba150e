// Kernels that wait: for the host, for another stream or process, or for the clock. With no argument it runs the
// correct parts, and prints what fails. An argument names a deadlock.
#include <cstdio>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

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
__global__ void delay(long long *lasted, long long cycles) {
    long long start = clock64(), now;
    while ((now = clock64()) - start < cycles) {
    }
    *lasted = now - start;
}
__global__ void delay_by_low_bits(long long *lasted, unsigned cycles) {
    unsigned start = clock(), passed = 0;
    while (passed < cycles * (threadIdx.x + 1))
        passed = (unsigned)clock() - start;
    lasted[threadIdx.x] = passed;
}
__global__ void count_while_waiting(int *tries, long long cycles) {
    int count = 0;
    for (long long start = clock64(); clock64() - start < cycles;)
        count++;
    *tries = count;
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

// Ten billion cycles at 1,410 MHz are 7,092 ms, and more iterations than a block may have instructions.
static void delays() {
    long long *lasted = (long long *)managed;
    cudaEvent_t before, after;
    float milliseconds = 0;
    cudaEventCreate(&before), cudaEventCreate(&after), cudaEventRecord(before);
    delay<<<1, 1>>>(lasted, 10000000000);
    cudaEventRecord(after), cudaEventSynchronize(after), cudaEventElapsedTime(&milliseconds, before, after);
    CHECK(*lasted >= 10000000000 && *lasted < 10000000100 && milliseconds > 7092 && milliseconds < 7093);
    delay_by_low_bits<<<1, 3>>>(lasted, 1000000000), cudaDeviceSynchronize();
    for (int lane = 0; lane < 3; lane++)
        CHECK(lasted[lane] >= 1000000000LL * (lane + 1) && lasted[lane] < 1000000000LL * (lane + 1) + 200);
    // An iteration takes well under 100 cycles, and a loop that counts them must not skip any.
    count_while_waiting<<<1, 1>>>(device, 100000);
    CHECK(on_device(0) > 1000);
}

static void attributes() {
    cudaStreamAttrValue value = {};
    int priority = 0;
    value.priority = -2;
    CHECK(!cudaStreamSetAttribute(one, cudaStreamAttributePriority, &value) && !cudaStreamCopyAttributes(other, one));
    CHECK(!cudaStreamGetPriority(other, &priority) && priority == -2);
    CHECK(!cudaStreamGetAttribute(one, cudaStreamAttributeAccessPolicyWindow, &value) && !value.accessPolicyWindow.num_bytes);
    value.accessPolicyWindow.num_bytes = 4;
    CHECK(cudaStreamSetAttribute(one, cudaStreamAttributeAccessPolicyWindow, &value) == cudaErrorInvalidValue);
}

struct Handles {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t event;
};

// The parent's event is behind a kernel that this process releases.
static void be_second_process() {
    Handles handles;
    cudaEvent_t event;
    int *again = nullptr;
    CHECK(read(0, &handles, sizeof handles) == sizeof handles && !cudaIpcOpenEventHandle(&event, handles.event));
    CHECK(!cudaIpcOpenMemHandle((void **)&device, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    CHECK(!cudaIpcOpenMemHandle((void **)&again, handles.memory, cudaIpcMemLazyEnablePeerAccess) && again == device);
    CHECK(on_device(0) == 5 && cudaEventQuery(event) == cudaErrorNotReady);
    publish<<<1, 1, 0, other>>>(device + 3, 10, device + 2);
    cudaStreamWaitEvent(other, event), add<<<1, 1, 0, other>>>(device, 100);
    CHECK(on_device(0) == 115 && !cudaIpcCloseMemHandle(device) && !cudaIpcCloseMemHandle(device));
    CHECK(cudaIpcCloseMemHandle(device) == cudaErrorInvalidValue);
}

static void two_processes() {
    Handles handles;
    cudaEvent_t event;
    int ends[2], status = -1;
    void *own = nullptr;
    clear(), add<<<1, 1>>>(device, 5);
    CHECK(!cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventInterprocess));
    CHECK(!cudaIpcGetMemHandle(&handles.memory, device) && !cudaIpcGetEventHandle(&handles.event, event));
    CHECK(cudaIpcOpenMemHandle(&own, handles.memory, 1) && cudaIpcOpenMemHandle(&own, cudaIpcMemHandle_t{}, 1));
    await<<<1, 1, 0, one>>>(device, device + 3, device + 2), cudaEventRecord(event, one);
    CHECK(!pipe(ends) && write(ends[1], &handles, sizeof handles) == sizeof handles);
    if (fork() == 0)
        dup2(ends[0], 0), execl("/proc/self/exe", "waits", "second", nullptr), _exit(1);
    CHECK(wait(&status) > 0 && status == 0 && on_device(0) == 115);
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
        return strcmp(argv[1], "second") ? deadlock(argv[1]) : be_second_process(), 0;
    released_by_the_host(pinned), released_by_the_host(managed), released_by_commands(), in_a_graph();
    conversations(), timeouts(), delays(), attributes(), two_processes();
    puts("done");
}
