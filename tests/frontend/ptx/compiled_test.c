/* What nvcc and clang make of course.cu, against the same arithmetic on the CPU. */
#include "support.h"

#include <math.h>

enum { N = 128 };

static int ints(int i) {
    return i * 7919 % 1000 - 300;
}
static float reals(int i) {
    return (float)(i * 37 % 101 - 50) / 8;
}

static double scan(int t) {
    return ints(t) + (t ? scan(t - 1) : 0);
}
static double locked(int t) {
    (void)t;
    return scan(N - 1);
}

static double bitonic(int t) {
    for (int i = 0;; i++) {
        int smaller = 0;
        for (int other = 0; other < N; other++)
            smaller += ints(other) < ints(i);
        if (smaller == t)
            return ints(i);
    }
}

static double fold(int t) {
    (void)t;
    return bitonic(N - 1);
}

static double stencil(int t) {
    static const double weights[] = {0.5, -1, 4, -1, 0.25};
    double sum = 0;
    for (int at = MAX(t - 2, 0); at <= MIN(t + 2, N - 1); at++)
        sum += weights[at - t + 2] * reals(at);
    return sum;
}

static double sparse(int t) {
    double sum = 0;
    for (int k = 0; k < (ints(t) & 7); k++)
        sum += (double)ints((t + k) % N) * reals((t * 5 + k * 11) % N);
    return sum;
}

static double softmax(int t) {
    double sum = 0;
    for (int lane = 0; lane < 32; lane++)
        sum += exp((double)reals(t / 32 * 32 + lane));
    return exp((double)reals(t)) / sum;
}

static double single_maths(int t) {
    double x = reals(t);
    return (double[]){exp(x),        log(x + 9), sin(x),        pow(x + 9, 1.5),
                      atan2(x, 0.5), tanh(x),    fmod(x, 0.75), sqrt(x + 9) / 3}[t % 8];
}

static double double_maths(int t) {
    double x = reals(t);
    return (double[]){exp(x),        log(x + 9), sin(x), pow(x + 9, x),
                      cos(x * 1e18), cbrt(x),    erf(x), sqrt(x + 9) / 3}[t % 8];
}

static double median(int t) {
    for (int k = 0;; k++) {
        int smaller = 0;
        for (int other = 0; other < 9; other++)
            smaller += (int16_t)(ints((t + other) % N) * 100) < (int16_t)(ints((t + k) % N) * 100);
        if (smaller == 4)
            return (int16_t)(ints((t + k) % N) * 100);
    }
}

static double calls(int t) {
    int64_t peak = t + 1, steps = 0;
    for (int64_t x = peak; x != 1; steps++) {
        x = x % 2 ? 3 * x + 1 : x / 2;
        peak = MAX(peak, x);
    }
    return t % 3 ? (double)(peak * 1000 + steps + 1) : 0;
}

static double bits(int t) {
    __extension__ typedef unsigned __int128 Wide;
    uint32_t x = (uint32_t)ints(t) * 2654435761U;
    uint64_t scrambled = x * UINT64_C(0x9e3779b97f4a7c15);
    Wide wide = (Wide)scrambled * UINT64_C(0xfedcba9876543211) + ((Wide)x << 60);
    uint64_t mixed = (uint64_t)(wide >> 64) / (x | 1) ^ (uint64_t)wide;
    return (double)((mixed >> 20) + count_bits(x) + (31 - highest_bit(x | 1)) + (x << 7 | x >> 25) +
                    (int8_t)(x >> 8) + (x >> 5 & 0x3ff));
}

static double compact(int t) {
    int before = 0, count = 0;
    for (int other = 0; other < N; other++) {
        count += ints(other) % 2 == 0;
        before += ints(other) % 2 == 0 && other < t && other / 32 == t / 32;
    }
    return before + 100 * count + 100000 * (count + 4);
}

/* CUDA documents at most 4 units in the last place for these functions, and 2 in double precision.
 * The sum of a softmax adds a few more. Fast maths promises only an absolute error. */
#define ULPS_32(count) ((count)*0x1p-23)
#define FAST_ERROR 1e-4
#define KERNEL(name, error)                                                                        \
    { #name, name, error }

static const struct {
    const char *entry;
    double (*expected)(int thread);
    double error;
} KERNELS[] = {
    KERNEL(scan, 0),
    KERNEL(bitonic, 0),
    KERNEL(stencil, 0),
    KERNEL(sparse, 0),
    KERNEL(softmax, ULPS_32(8)),
    KERNEL(single_maths, ULPS_32(4)),
    KERNEL(double_maths, 3 * 0x1p-52),
    KERNEL(median, 0),
    KERNEL(fold, 0),
    KERNEL(calls, 0),
    KERNEL(bits, 0),
    KERNEL(compact, 0),
    KERNEL(locked, 0),
};

static const char *const BUILDS[] = {"lineinfo-sm75", "fast-math-sm80", "plain-sm90", "debug-sm86",
                                     "clang-sm75"};

static char *scenario_for(const char *build, const char *entry) {
    return text_of("[gpu]\npreset = v100\nsms = 1\n[array.ints]\ntype = s32\nlength = 128\nfill = "
                   "i * 7919 %% 1000 - 300\n"
                   "[array.reals]\nlength = 128\nfill = (i * 37 %% 101 - 50) / "
                   "8.0\n[array.out]\ntype = f64\nlength = 128\n"
                   "[kernel]\nthreads = 128\nshared_bytes = 512\nfile = %s/%s.ptx\nentry = "
                   "%s\nargs = ints, reals, out, 128\n",
                   source_path("tests/frontend/ptx"), build, entry);
}

START_TEST(kernel_gives_the_results_of_the_cpu) {
    for (size_t build = 0; build < COUNT(BUILDS); build++) {
        Trial trial = run_text(scenario_for(BUILDS[build], KERNELS[_i].entry), "");
        ck_assert_msg(sim_outcome(trial.sim) == OUTCOME_FINISHED, "%s: %s", BUILDS[build],
                      sim_message(trial.sim));
        bool is_fast = strstr(BUILDS[build], "fast") && KERNELS[_i].error > 0x1p-40;
        for (int t = 0; t < N; t++) {
            double want = KERNELS[_i].expected(t), got = as_f64(element(&trial, "out", t));
            REQUIRE(fabs(got - want) <= (is_fast ? FAST_ERROR * fmax(1, fabs(want))
                                                 : KERNELS[_i].error * fabs(want)),
                    "%s, %s, thread %d: %.17g, not %.17g", KERNELS[_i].entry, BUILDS[build], t, got,
                    want);
        }
        trial_free(&trial);
    }
}
END_TEST

START_TEST(a_scenario_array_stands_in_for_a_constant) {
    Trial trial = run_text(scenario_for("plain-sm90", "stencil"), "array.weights.values=0,0,2,0,0");
    ck_assert_double_eq(as_f64(element(&trial, "out", 9)), 2 * reals(9));
    /* Five loads and a store for each warp: parameters and constants are no requests. */
    ck_assert_double_eq(metric(&trial, "global.requests"), 4 * 6);
    trial_free(&trial);
}
END_TEST

static const struct {
    const char *settings, *message;
} MISTAKES[] = {
    {"kernel.args=ints,reals,out", "takes 4 arguments, but 'args' gives 3: it is scan(u64 pointer, "
                                   "u64 pointer, u64 pointer, u32)"},
    {"kernel.args=ints,reals,out,out", "argument 4, 'out', must be a number, not an array"},
    {"kernel.args=ints,reals,out,1.5", "must be an integer"},
    {"kernel.args=7,reals,out,1", "argument 1, '7', must be an array"},
    {"kernel.args=inst,reals,out,1", "did you mean 'ints'?"},
    {"kernel.entry=sofmax", "did you mean 'softmax'?"},
    {"kernel.entry=", "several kernels"},
    {"kernel.entry=bitonic kernel.threads=256", "at most 128 threads"},
};

/* The kernels are k<int, ..., int, float> and k<int, ..., int, double>, with 200 ints. */
START_TEST(kernels_with_very_long_names_are_numbered) {
    char ints[201] = "";
    memset(ints, 'i', 200);
    write_text("k.ptx",
               text_of(".version 8.0\n.target sm_80\n.address_size 64\n"
                       ".entry _Z1kIJ%sfEEvv() { ret; }\n.entry _Z1kIJ%sdEEvv() { ret; }\n",
                       ints, ints));
    Trial trial = load_text(text_of("[kernel]\nfile = k.ptx\nentry = _Z1kIJ%sdEEvv\n", ints), "");
    ck_assert_str_eq(trial.scenario->launch.kernel->name, "k (2)");
    trial_free(&trial);
}
END_TEST

START_TEST(a_wrong_launch_is_explained) {
    ASSERT_CONTAINS(error_of(scenario_for("plain-sm90", "scan"), MISTAKES[_i].settings),
                    MISTAKES[_i].message);
}
END_TEST

START_TEST(reports_name_the_cuda_lines) {
    write_text("k.ini", scenario_for("lineinfo-sm75", "scan"));
    ASSERT_CONTAINS(shell("warploom run k.ini").out, "course.cu:11  sums[t] = ints[t];");
    Output fault = shell("warploom run k.ini --set array.ints.length=100");
    ck_assert_int_eq(fault.status, 3);
    ASSERT_CONTAINS(fault.err, "thread 100 of block 0");
    ASSERT_CONTAINS(fault.err, "(course.cu:11)");
    ASSERT_CONTAINS(fault.err, "ints[100]");
}
END_TEST

START_TEST(new_writes_a_scenario_that_runs) {
    Output output = shell("cp \"$SOURCE\"/scenarios/cuda/saxpy.ptx . && warploom new saxpy.ptx "
                          ">k.ini && warploom run k.ini --dump array4");
    ck_assert_int_eq(output.status, 0);
    ASSERT_CONTAINS(output.out, "array4[13] = 6\n");
    ASSERT_CONTAINS(
        shell("warploom new \"$SOURCE\"/tests/frontend/ptx/debug-sm86.ptx --entry scan").out,
        "[array.array3]\ntype = f64\n");
}
END_TEST

SUITE("cuda") {
    TEST_EACH(kernel_gives_the_results_of_the_cpu, KERNELS);
    TEST(a_scenario_array_stands_in_for_a_constant);
    TEST(kernels_with_very_long_names_are_numbered);
    TEST_EACH(a_wrong_launch_is_explained, MISTAKES);
    TEST(reports_name_the_cuda_lines);
    TEST(new_writes_a_scenario_that_runs);
}
