/* Inputs that once broke something, and seeded random keys. The sanitizers do most of the judging.
 */
#include "fuzz/targets.h"
#include "support.h"

#include <glob.h>
#include <sys/stat.h>

START_TEST(old_findings_stay_mended) {
    glob_t files;
    ck_assert_int_eq(glob(source_path("tests/fuzz/regressions/*"), 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct stat status;
        ck_assert_int_eq(stat(files.gl_pathv[i], &status), 0);
        fuzz_one((const uint8_t *)read_text(files.gl_pathv[i]), (size_t)status.st_size);
    }
    globfree(&files);
}
END_TEST

START_TEST(random_keys_and_sizes_do_no_harm) {
    Random random = {(uint64_t)_i};
    for (int session = 0; session < 8; session++) {
        uint8_t input[48] = {'u'};
        for (size_t i = 1; i < sizeof input; i++)
            input[i] = (uint8_t)random_between(&random, ' ', 255);
        fuzz_one(input, sizeof input);
    }
}
END_TEST

SUITE("fuzz") {
    TEST(old_findings_stay_mended);
    tcase_add_loop_test(tests, random_keys_and_sizes_do_no_harm, 0, 4);
}
