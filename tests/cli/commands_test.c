/* The program as a script uses it. */
#include "host/source.h"
#include "support.h"

#include <jansson.h>

#define EXAMPLES "\"$SOURCE\"/tests/examples"
#define FIRST_USE EXAMPLES "/stall-at-first-use.ini"
#define FAULTY "printf '[array.x]\\nlength = 1\\n[kernel]\\ncode = ld.f32 a, x[1]\\n' >faulty.ini; "

static const struct {
    const char *command;
    int status;
    const char *out, *err;
} COMMANDS[] = {
    {"warploom check " EXAMPLES, 0, "\n31 passed, 0 failed\n", ""},
    {"warploom check \"$SOURCE\"/scenarios \"$SOURCE\"/themes", 0, " passed, 0 failed\n", ""},
    {"warploom check \"$SOURCE\"/tests/hardware/kernels --variant small -j 3", 0,
     "\n17 passed, 0 failed\n", ""},
    {"warploom check \"$SOURCE\"/tests/hardware/kernels/empty.ini \"$SOURCE\"/tests/bench", 0,
     "\n4 passed, 0 failed\n", ""},
    {"warploom check " FIRST_USE " --set memory.latency=21", 1,
     ":19: cycles: expected 25, actual 26\n", ""},
    {"warploom check " FIRST_USE " --set 'array.x.fill=i + i / 9'", 1,
     "array.x[9]: expected 36, actual 37", ""},
    {"warploom check " FIRST_USE
     " --set 'expect.cycles=24 +- 5%' --set 'expect.ipc=..0.16' --set expect.array.x[3]=12",
     0, "1 passed", ""},
    {"warploom check " FIRST_USE " --set 'expect.cycles=24 +- 4%'", 1, "0 passed, 1 failed", ""},
    {FAULTY "warploom check faulty.ini", 1, "did not finish (fault)", ""},
    {FAULTY "warploom check faulty.ini --set expect.outcome=fault", 0, "1 passed", ""},
    {FAULTY "warploom run faulty.ini --json", 3, "\"outcome\": \"fault\"",
     "faulty.ini:4: fault: thread 0 of block 0"},
    {"cp " FIRST_USE " z.ini; echo junk >a.ini; ln -s . loop; warploom check .", 2,
     "1 passed, 1 failed", "./a.ini:1: "},
    {"mkdir empty; warploom check empty", 2, "0 passed, 0 failed", "nothing to check"},
    {"printf '[gpu]\\nsms = 0\\n' >p.ini; warploom check .", 2, "0 passed, 1 failed", "p.ini:2"},
    {"printf '[gpu]\\n\\tpolcy = 1\\n' >s.ini; warploom run s.ini", 2, "",
     "?\n    polcy = 1\n    ^\n"},
    {"warploom --variant=greedy run policy", 0, "320 (", ""},
    {"warploom run " FIRST_USE, 0, "Memory latency is the limit", ""},
    {"warploom run bandwidth-wall --variant eight", 0, "Memory bandwidth is the limit", ""},
    {"warploom run banks --variant transpose", 0, "Bank conflicts are the limit", ""},
    {"warploom run waves --variant five-blocks", 0, "A thin last wave; at most 1.6x", ""},
    {"warploom run passes --variant double", 0, "Too few blocks are the limit", ""},
    {"warploom run passes --variant double --set gpu.sms=1", 0, "The dp unit is the limit", ""},
    {"warploom run " FIRST_USE " --dump x", 0, "x[31] = 124\n", ""},
    {"warploom run " FIRST_USE " --dump y", 2, "", "no global array"},
    {"warploom run " FIRST_USE " --trace t.csv >report; cat t.csv", 0,
     "cycle,sm,scheduler,block,warp,line,mask\n0,0,0,0,0,13,ffffffff\n1,0,0,0,0,14,ffffffff\n20,0,"
     "0,0,0,15,ffffffff\n24,0,0,0,0,16,ffffffff\n",
     ""},
    {"cp " FIRST_USE " s.ini; ln s.ini t.csv; warploom run s.ini --trace t.csv", 2, "",
     "is an input"},
    {"cp " FIRST_USE " s.ini; warploom check s.ini --junit ./s.ini", 2, "", "is an input"},
    {"warploom run policy --trace /dev/full", 2, "", "No space"},
    {"warploom check policy --junit /dev/full", 2, "", "No space"},
    {"warploom run policy --json >/dev/full", 2, "", "standard output"},
    {"{ trap '' PIPE; warploom run cuda-saxpy --set params.n=40000 --dump y; echo status $? >&2; } "
     "| true",
     0, "", "status 2"},
    {"warploom sweep hide-latency params.warps=1..16", 0, "knee at 8", ""},
    {"warploom sweep hide-latency params.warps=1..8:x2 gpu.policy=oldest,round-robin --csv "
     "--metric cycles",
     0,
     "params.warps,gpu.policy,cycles,outcome\n1,oldest,64,finished\n1,round-robin,64,finished\n2,"
     "oldest,65,finished\n",
     ""},
    {"warploom sweep policy gpu.policy=round-robin,greedy-oldest --ascii --metric cycles", 0,
     "# 320\n", ""},
    {"warploom sweep policy gpu.name==1+1,@a,-x,-1 --csv --metric ipc | cut -d, -f1", 0,
     "'=1+1\n'@a\n'-x\n-1\n", ""},
    {"warploom sweep policy gpu.sms=0,1", 2, "refused", "sms must be"},
    {"warploom sweep policy gpu.sms=1..1000 memory.latency=1..1000", 2, "", "limit"},
    {"warploom sweep policy gpu.sms=1..999999999999", 2, "", "limit"},
    {"warploom sweep policy gpu.sms=1,2 --metric ipx", 2, "", "did you mean 'ipc'?"},
    {"warploom gpu h100 >mine.ini; warploom run policy --gpu h100 >a; warploom run policy --gpu "
     "mine.ini | cmp - a",
     0, "", ""},
    {"warploom show policy | cmp - \"$SOURCE\"/scenarios/12-policy.ini", 0, "", ""},
    {"warploom list", 0, "  gtx680     GeForce GTX 680: ", ""},
    {"warploom --version", 0, "warploom " PACKAGE_VERSION "\n", ""},
    {"warploom frame --help", 0, "--junit FILE", ""},
    {"warploom chek x", 2, "", "did you mean 'check'?"},
    {"warploom run polcy", 2, "", "did you mean 'policy'?"},
    {"warploom run policy --jsno", 2, "", "did you mean '--json'?"},
    {"warploom run policy --svg", 2, "", "--svg is an option of: sweep, frame"},
    {"warploom list --gpu v100", 2, "", "--gpu is an option of: visualizer, run,"},
    {"warploom exec --variant a true", 2, "", "--variant is an option of"},
    {"warploom run policy --variant", 2, "", "needs a value"},
    {"warploom run", 2, "", "usage"},
    {"warploom run policy --set latency", 2, "", "SECTION.KEY=VALUE"},
    {"warploom frame policy --size 80", 2, "", "80x24"},
    {"warploom frame policy --step gredy", 2, "", "did you mean 'greedy'?"},
    {"warploom frame policy --cycle -1", 2, "", "--cycle takes"},
    {"printf '[colors]\\nload = 300\\n' >t.ini; warploom frame policy --theme t.ini", 2, "",
     "t.ini:2: a colour must be"},
    {"warploom policy", 2, "", "'warploom run SCENARIO' or 'warploom frame SCENARIO'"},
};

START_TEST(command_does_what_it_says) {
    Output output = shell("%s", COMMANDS[_i].command);
    ck_assert_msg(output.status == COMMANDS[_i].status, "%s gave %d: %.1000s", COMMANDS[_i].command,
                  output.status, output.err);
    ASSERT_CONTAINS(output.out, COMMANDS[_i].out);
    ASSERT_CONTAINS(output.err, COMMANDS[_i].err);
}
END_TEST

static json_t *json_from(const char *command) {
    json_error_t error;
    json_t *value = json_loads(shell("%s", command).out, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(value, "%s", error.text);
    return value;
}

START_TEST(json_nests_the_metrics) {
    json_t *report = json_from("warploom run " FIRST_USE " --json --dump x"),
           *sweep = json_from("warploom sweep hide-latency params.warps=1..9 --json -j 4");
    json_t *trace = json_from("warploom run " FIRST_USE " --trace t.json >report; cat t.json");
    int cycles = 0, memory = 0, sum = 0, second = 0, warps = 0, time = 0;
    double held = 0;
    ck_assert_int_eq(json_unpack(report, "{s:i, s:{s:i}, s:{s:{s:i, s:[*]}}, s:{s:{s:F}}}",
                                 "cycles", &cycles, "states", "memory", &memory, "array", "x",
                                 "sum", &sum, "values", "unit", "lsu", "utilization", &held),
                     0);
    ck_assert(cycles == 25 && memory == 18 && sum == 1984 && held == 2.0 / 25);
    ck_assert_int_eq(json_unpack(json_array_get(sweep, 7), "{s:{s:i}, s:i}", "settings",
                                 "params.warps", &warps, "cycles", &second),
                     0);
    ck_assert(warps == 8 && second == 71);
    json_t *events = json_object_get(trace, "traceEvents");
    ck_assert_int_eq(
        json_unpack(json_array_get(events, json_array_size(events) - 1), "{s:i}", "ts", &time), 0);
    ck_assert_int_eq(time, 24);
    json_decref(report);
    json_decref(sweep);
    json_decref(trace);
}
END_TEST

START_TEST(users_text_stays_text) {
    write_text("a\033[2J<&\"\377.ini",
               "[scenario]\ntitle = \033]0;x\007 \302\233 <b>&\"\n[kernel]\ncode = exit /* "
               "\033[31m */\n[step.s]\nsay = \033[2J</text>\n"
               "[variant.\033<v>]\nexpect.cycles = 0\n[variant.bad]\ngpu.policy = \033[2J\n");
    static const char *const commands[] = {
        "run a*",   "run a* --json",        "check .",
        "frame a*", "frame a* --svg",       "frame a* --view code",
        "show a*",  "run a* --variant bad", "check . --junit j.xml; cat j.xml"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        Output output = shell("warploom %s", commands[i]);
        const char *both = text_of("%s%s", output.out, output.err);
        ck_assert_msg(*both && !strpbrk(both, "\033\007\377") && !strstr(both, "\302\233"), "%s",
                      commands[i]);
    }
    json_decref(json_from("warploom run a* --json"));
    ASSERT_CONTAINS(shell("warploom frame a* --svg").out, "&lt;b&gt;&amp;&quot;");
    ASSERT_CONTAINS(read_text("j.xml"),
                    "classname=\"./a?[2J&lt;&amp;&quot;?.ini\" name=\"?&lt;v&gt;\"");
    ASSERT_CONTAINS(read_text("j.xml"), "tests=\"3\" failures=\"2\"");
}
END_TEST

START_TEST(every_scenario_and_theme_is_built_in) {
    int count = 0;
    for (const BundledFile *file = bundled_files; file->path; file++)
        count += strncmp(file->path, "src/", 4) != 0;
    ck_assert_int_eq(
        strtol(shell("find \"$SOURCE\"/scenarios \"$SOURCE\"/themes -type f | wc -l").out, NULL,
               10),
        count);
}
END_TEST

SUITE("commands") {
    TEST_EACH(command_does_what_it_says, COMMANDS);
    TEST(json_nests_the_metrics);
    TEST(users_text_stays_text);
    TEST(every_scenario_and_theme_is_built_in);
}
