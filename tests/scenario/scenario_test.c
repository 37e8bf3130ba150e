/* Layers, and the mistakes that a scenario can hold. */
#include "support.h"

#define KERNEL "[kernel]\ncode = exit\n"

static const char *const MISTAKES[][2] = {
    {"[kernal]\n", ":1: unknown section 'kernal'; did you mean 'kernel'?"},
    {"[gpu]\nschedular = 2\n", ":2: unknown key 'schedular' in [gpu]; did you mean 'schedulers'?"},
    {"[gpu]\nthreads = 2\n", "it belongs in [kernel]"},
    {"[gpu]\nsms = 1\n[GPU]\nSMS = 2\n", ":4: 'SMS' is given twice; the first is on line 2"},
    {"[gpu]\npolicy = odlest\n" KERNEL, "did you mean 'oldest'?"},
    {"[gpu]\npolicy = \"oldest\"\n" KERNEL, "remove the quotes"},
    {"[gpu]\npreset = v10\n" KERNEL,
     ":2: there is no file and no bundled GPU called 'v10'; did you mean 'v100'?"},
    {"[gpu]\nwarp_size = 65\n" KERNEL, ":2: warp_size must be from 1 to the limit of 64, not 65"},
    {"[gpu]\nlacks = sqtr\n" KERNEL, "no opcode and no type"},
    {"[memory]\nsector = 48\n" KERNEL, "power of two"},
    {"[op.int]\nlatency = 0\n" KERNEL, "from 1"},
    {"[op.global]\nlatency = 9\n", "[memory] latency"},
    {"[op.fp23]\n", "did you mean 'fp32'?"},
    {"[op.int]\nunit = alo\n" KERNEL, "did you mean 'alu'?"},
    {"[unit.dp]\nlanes = 1\n" KERNEL, "no class names unit 'dp'"},
    {"sms = 1\n", ":1: expected a section header"},
    {"[gpu\n", "no closing ']'"},
    {"[gpu] sms = 1\n", "stands alone"},
    {"[gpu]\nsms\n", ":2: expected 'key = value'"},
    {"[gpu]\n= 1\n", "no key"},
    {"[params]\ni = 1\n", "cannot be called 'i'"},
    {"[params]\na.b = 1\n", "no dots"},
    {"[params]\nx = 1\n[array.x]\nlength = 1\n" KERNEL, "cannot also be an array"},
    {"[array.x]\n" KERNEL, "has no length"},
    {"[array]\n", "needs a name"},
    {"[array.x]\nlength = 1\nvalues = 1, 2\n" KERNEL, "2 values for an array of 1 element"},
    {"[array.x]\nlength = 1\nvalues = 1\nfill = 1\n" KERNEL, "not both"},
    {"[array.x]\nlength = 1\ntype = float\n" KERNEL, "unknown type 'float'"},
    {"[scenario]\ntitle = t\n", "no kernel"},
    {KERNEL "loop: exit\n", "indent it"},
    {KERNEL "  threads = 4\n", "indented deeper"},
    {KERNEL "file = k.ptx\n", "not both"},
    {KERNEL "args = 1\n", "for a PTX module"},
    {KERNEL "threads = 1,024\n", "no comma between thousands"},
    {KERNEL "threads = 1, 1, 1, 1\n", "at most three"},
    {KERNEL "threads = 33, 32\n", "limits.block_threads"},
    {KERNEL "threads = 1024\nregisters = 65\n", "limits.registers"},
    {KERNEL "shared_bytes = 49153\n", "limits.shared_bytes"},
    {KERNEL "threads = 96\n[limits]\nwarps = 2\n", "limits.warps"},
    {"[gpu]\npreset = 8800gtx\n[kernel]\ncode = add.f64 a, 1, 2\n",
     ":4: the GeForce 8800 GTX has no f64 instructions (double precision)"},
    {KERNEL "[expect]\ncycles <= 100\n", "cycles = .. 100"},
    {KERNEL "[expect]\ncycles > 100\n", "'key = 100 ..'"},
    {KERNEL "[expect]\ncycle = 1\n", "did you mean 'cycles'?"},
    {KERNEL "[expect]\ncycles = 5 .. 1\n", "no value lies"},
    {KERNEL "[expect]\nipc = 50%\n", "ratios run from 0 to 1"},
    {KERNEL "[expect]\nipc = 0,5\n", "decimal comma"},
    {KERNEL "[expect]\noutcome = finish\n", "did you mean 'finished'?"},
    {KERNEL "[array.x]\nlength = 2\n[expect]\narray.x[2] = 0\n", "the index must be"},
    {KERNEL "[variant.v]\npolicy = oldest\n", "did you mean 'gpu.policy'?"},
    {KERNEL "[variant.v]\ngpu.polcy = oldest\n", "did you mean 'policy'?"},
    {KERNEL "[variant.v]\n[variant.v]\n", "given twice"},
    {KERNEL "[variant.base]\n", "cannot be called"},
    {KERNEL "[variant.fast]\n[step.s]\ncompare = fats\n", "did you mean 'fast'?"},
    {KERNEL "[step.s]\nview = time\n", "did you mean 'timeline'?"},
    {KERNEL "[step.s]\nat = line 3\ncycle = 4\n", "'cycle' or 'at', not both"},
    {KERNEL "[step.s]\nat = line\n", "expected a line and maybe a condition"},
    {KERNEL "[step.s]\nat = 12\n", "expected 'line N', 'divergence' or 'barrier'"},
    {KERNEL "[step.s]\nat = barrier, 2\n", "expected 'time N' after the comma"},
    {KERNEL "[step.s]\nat = barrier, time 0\n", "time must be from 1"},
    {KERNEL "[step.s]\nlight_warps = 0, 3..2\n", "a warp must be from 3"},
    {KERNEL "[step.s]\nsay = a\nask = b\n", "not both"},
};

START_TEST(mistake_is_named) {
    ASSERT_CONTAINS(error_of(MISTAKES[_i][0], ""), MISTAKES[_i][1]);
}
END_TEST

START_TEST(a_layer_that_names_a_preset_starts_the_gpu_afresh) {
    const char *text =
        "[gpu]\npreset = a100\nsms = 3\n[unit.own]\nlanes = 1\n[op.fp64]\nunit = own\n" KERNEL;
    Trial changed = load_text(text, "gpu.sms=4 GPU.SMS=5"),
          fresh = load_text(text, "memory.latency=7 gpu.preset=V100"),
          plain = load_text(text, "gpu.preset=v100");
    ck_assert_int_eq(changed.scenario->launch.gpu->sms, 5);
    ck_assert_str_eq(changed.scenario->launch.gpu->name, "A100, modified");
    ck_assert_int_eq(fresh.scenario->launch.gpu->sms, 80);
    ck_assert_int_eq(fresh.scenario->launch.gpu->memory.latency, 7);
    ck_assert_str_eq(plain.scenario->launch.gpu->name, "V100");
    trial_free(&changed);
    trial_free(&fresh);
    trial_free(&plain);
}
END_TEST

START_TEST(setting_a_unit_starts_passes_again) {
    Trial reset =
        load_text("[op.sfu]\nunit = lsu\n[op.divide]\npasses = 3\nunit = alu\n" KERNEL, "");
    ck_assert_int_eq(reset.scenario->launch.gpu->classes[CLASS_SFU].passes, 1);
    ck_assert_int_eq(reset.scenario->launch.gpu->classes[CLASS_DIVIDE].passes, 3);
    ck_assert_int_eq(reset.scenario->launch.gpu->classes[CLASS_FP64].passes, 2);
    trial_free(&reset);
}
END_TEST

START_TEST(later_parameters_follow_a_changed_one) {
    const char *text = "[params]\nwarps = 1\nn = 32 * warps\n" KERNEL "threads = n\n";
    Trial trial = load_text(text, "params.warps=3");
    ck_assert_int_eq(trial.scenario->launch.threads[0], 96);
    trial_free(&trial);
    ASSERT_CONTAINS(error_of(text, "params.wraps=3"), "did you mean 'warps'?");
}
END_TEST

START_TEST(paths_are_relative_to_the_file_that_names_them) {
    shell("mkdir -p a/b");
    write_text("a/b/mine.ini", "[gpu]\npreset = ../parent.ini\nschedulers = 3\n");
    write_text("a/parent.ini", "[gpu]\npreset = gtx280\nsms = 2\n");
    write_text("a/k.txt", "mov.s32 a, 1\nmov.s32 b, 1\n");
    write_text("one.txt", "exit\n");
    write_text("a/s.ini", "[gpu]\npreset = b/mine.ini\n[kernel]\nfile = k.txt\n");
    Trial trial = run_file("a/s.ini", ""), other_file = run_file("a/s.ini", "kernel.file=one.txt"),
          code = run_file("a/s.ini", "kernel.code=exit");
    const GpuConfig *gpu = trial.scenario->launch.gpu;
    ck_assert(gpu->sms == 2 && gpu->schedulers == 3 && gpu->limits.warps == 32);
    ck_assert(sim_instructions(trial.sim) == 2 && sim_instructions(other_file.sim) == 1 &&
              sim_instructions(code.sim) == 1);
    trial_free(&trial);
    trial_free(&other_file);
    trial_free(&code);
}
END_TEST

/* Whole numbers are added in batches, up to the first that is not one or is too large. */
static const char *const SUMMED[] = {"i - 700",
                                     "8388607",
                                     "-8388607",
                                     "8388608",
                                     "i / 7.0",
                                     "i == 600 ? 0.1 : i",
                                     "i == 300 ? 1e30 : i == 900 ? -1e30 : 1"};

START_TEST(sum_is_that_of_adding_in_order) {
    Trial trial = run_text(
        text_of("[array.x]\nlength = 1100\nfill = %s\n[kernel]\ncode = exit\n", SUMMED[_i]), "");
    double sum = 0;
    for (int i = 0; i < 1100; i++)
        sum += as_f32(element(&trial, "x", i));
    ck_assert_double_eq(metric(&trial, "array.x.sum"), sum);
    trial_free(&trial);
}
END_TEST

SUITE("scenarios") {
    TEST_EACH(mistake_is_named, MISTAKES);
    TEST(a_layer_that_names_a_preset_starts_the_gpu_afresh);
    TEST(setting_a_unit_starts_passes_again);
    TEST(later_parameters_follow_a_changed_one);
    TEST(paths_are_relative_to_the_file_that_names_them);
    TEST_EACH(sum_is_that_of_adding_in_order, SUMMED);
}
