/* The command that nvcc gets, and the cache of what it made. */
#include "support.h"
#include "toolkit/nvcc_flags.h"

/* This nvcc notes its arguments, tells of one header, and makes a program that does nothing. */
static void write_fake_nvcc(void) {
    shell("mkdir bin common lib near; touch common/tile.h lib/libanswer.a extra.o flags");
    write_text("bin/nvcc", "#!/bin/sh\n"
                           "[ $1 = --list-gpu-arch ] && exec echo compute_70 compute_75 compute_90 "
                           "compute_80\n"
                           "echo \"$* $NVCC_APPEND_FLAGS\" >> runs\n"
                           "printf '#include <...> search starts here:\\n near\\n common\\n'\n"
                           "printf 'End of search list.\\n. common/tile.h\\n'\n"
                           "for last; do :; done; echo '#!/bin/sh' > $last; chmod +x $last\n");
    write_text("app.cu", "#include \"tile.h\"\n#if __has_include(\"maybe.h\")\n#endif\n");
    shell("chmod +x bin/nvcc");
}

#define FAKED "export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache; "

static const struct {
    const char *environment, *options, *has, *lacks;
} COMMANDS[] = {
    {"", "--gpu v100", "-arch=sm_70", "sm_75"},
    {"", "--gpu h100", "-arch=sm_80 ", "sm_90"},
    {"", "--gpu h100 --nvcc -arch=native", " -arch=sm_90 ", "native"},
    {"", "--gpu t4 --nvcc '--gpu-architecture native'", " --gpu-architecture sm_75 ", "native"},
    {"", "--gpu a100 --nvcc '-optf outer'", " -arch=sm_80 -G ", "-lineinfo"},
    {"NVCC_APPEND_FLAGS='-arch native'", "--gpu h100", " -arch sm_90 ", "native"},
    {"NVCC_APPEND_FLAGS=--device-debug", "", "--device-debug", "-lineinfo"},
    {"NVCC_APPEND_FLAGS=-arch=sm_75", "", "-lineinfo", "sm_80"},
    {"", "--nvcc '-Xcompiler -G'", "-lineinfo", "sm_90"},
};

START_TEST(the_target_and_line_information_follow_all_flags) {
    write_fake_nvcc();
    write_text("outer", "--options-file=inner\n-G\n");
    write_text("inner", "-arch=native\n");
    Output output =
        shell(FAKED "%s warploom exec %s app.cu", COMMANDS[_i].environment, COMMANDS[_i].options);
    ck_assert_msg(output.status == 0, "%s", output.err);
    ASSERT_CONTAINS(read_text("runs"), COMMANDS[_i].has);
    ASSERT_LACKS(read_text("runs"), COMMANDS[_i].lacks);
}
END_TEST

static const struct {
    const char *change;
    int runs;
} CHANGES[] = {
    {"touch app.cu common/tile.h unrelated.h", 1},
    {"echo >> app.cu", 2},
    {"echo >> common/tile.h", 2},
    {"touch tile.h", 2},
    {"touch near/tile.h", 2},
    {"touch common/maybe.h", 2},
    {"echo >> lib/libanswer.a", 2},
    {"touch lib/libanswer.so", 2},
    {"echo >> extra.o", 2},
    /* The cache cannot tell what these read, so it keeps nothing. */
    {"echo '!<thin>' > lib/libanswer.a", 3},
    {"echo 'asm(\".incbin \" NAME);' >> common/tile.h", 3},
    {"echo -DN=2 > flags", 2},
    {"echo >> bin/nvcc", 2},
    {"export LIBRARY_PATH=$PWD/near", 2},
};

START_TEST(the_cache_answers_until_an_input_changes) {
    static const char run[] =
        "warploom exec --nvcc '-Inear -I common -Llib -lanswer extra.o -optf flags' app.cu";
    write_fake_nvcc();
    Output output = shell(FAKED "%s; %s; %s; %s; wc -l < runs", run, CHANGES[_i].change, run, run);
    ck_assert_str_eq(output.out, text_of("%d\n", CHANGES[_i].runs));
}
END_TEST

START_TEST(a_program_keeps_its_name_and_its_neighbours) {
    shell("mkdir 'a, b'");
    write_text("a, b/near.h", "const char *header = __FILE__;\n");
    write_text("a, b/$X `y`.CU",
               "#include <cstdio>\n#include \"near.h\"\n"
               "int main() { int unused; printf(\"%s %s\", __FILE__, header); }\n");
    Output output = shell("warploom exec 'a, b/$X `y`.CU'");
    ck_assert_str_eq(output.out, "a, b/$X `y`.CU a, b/near.h");
    ck_assert_msg(strstr(output.err, "a, b/$X `y`.CU(3): warning") == output.err, "%s", output.err);
    ASSERT_LACKS(output.err, "include");
}
END_TEST

static const struct {
    const char *flags, *words;
} SPLITS[] = {{NULL, ""},
              {" \t\n", ""},
              {" -O3\n-G ", "[-O3][-G]"},
              {"-I'my folder' \"it's\" '' a\\ b", "[-Imy folder][it's][a b]"},
              {"-DNAME=\\\"x\\\" 'never closed", "[-DNAME=\"x\"][never closed]"}};

START_TEST(flags_are_split_as_by_a_shell) {
    CommandWords words = {0};
    nvcc_flags_split(&scratch, &words, SPLITS[_i].flags);
    const char *shown = "";
    for (int i = 0; i < words.count; i++)
        shown = text_of("%s[%s]", shown, words.items[i]);
    ck_assert_str_eq(shown, SPLITS[_i].words);
}
END_TEST

SUITE("nvcc") {
    TEST_EACH(flags_are_split_as_by_a_shell, SPLITS);
    TEST_EACH(the_target_and_line_information_follow_all_flags, COMMANDS);
    TEST_EACH(the_cache_answers_until_an_input_changes, CHANGES);
    if (can_run("nvcc --version", "compiling under any name, as there is no nvcc"))
        TEST(a_program_keeps_its_name_and_its_neighbours);
}
