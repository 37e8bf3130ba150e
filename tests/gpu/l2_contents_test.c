/* What copies, frees and saved launches do to the lines in L2. */
#include "gpu/hierarchy.h"
#include "gpu/l2_contents.h"
#include "support.h"

enum { LINE = 128, LINES = 256 };
#define BASE (UINT64_C(0x2000) << 32)

/* Two partitions of 64 lines each. */
static Device *small_device(void) {
    GpuConfig gpu;
    Error error;
    ck_assert(
        gpu_config_from_settings(&scratch, NULL, settings_of("gpu.preset=a100"), &gpu, &error));
    gpu.l2.bytes = 128 * LINE;
    gpu.l2.partitions = 2;
    gpu.l2.ways = 8;
    gpu.dirty_ways = 3;
    return device_new(&gpu, &error);
}

static L2Lines lines_in(const Device *device, uint64_t address, uint64_t size) {
    L2Lines listed = l2_contents_list(&scratch, device,
                                      &(AddressRange){.address = address, .size = size}, 1),
            lines = {0};
    EACH (const uint64_t, line, listed)
        if ((*line >> 32) * LINE - (address - BASE) < size)
            *APPEND(&scratch, lines) = *line;
    return lines;
}

static void access_at_random(const Device *device, Random *random, int lines) {
    LineRequest wanted = {.line = random_below(random, lines)};
    wanted.sectors = (uint8_t)(1 + random_below(random, 15));
    int sm = random_below(random, (int)device->gpu.sms);
    hierarchy_warm(device, sm, wanted, random_below(random, 2));
}

/* Only the first half of the lines is saved and used afterwards, but the others have aged it. */
START_TEST(restored_lines_live_as_long_as_the_originals) {
    Device *original = small_device(), *restored = small_device();
    Random random = {_i};
    for (int i = 0; i < 1000; i++)
        access_at_random(original, &random, LINES);
    AddressRange first_half = {.address = BASE, .size = LINES / 2 * LINE};
    L2Lines saved = l2_contents_list(&scratch, original, &first_half, 1);
    l2_contents_restore(restored, saved.items, saved.count);
    for (Random same = random; saved.count-- > 0;) {
        access_at_random(original, &random, LINES / 2);
        access_at_random(restored, &same, LINES / 2);
        L2Lines want = lines_in(original, BASE, LINES / 2 * LINE),
                got = lines_in(restored, BASE, LINES / 2 * LINE);
        REQUIRE(want.count == got.count &&
                    memcmp(want.items, got.items, want.count * sizeof *want.items) == 0,
                "%d accesses before the end", saved.count);
    }
    device_free(original);
    device_free(restored);
}
END_TEST

/* Bytes 40 to 139 are sectors 1 to 3 of the first line, and sector 0 of the second. */
START_TEST(a_copy_leaves_its_sectors_until_they_are_dropped) {
    Device *device = small_device();
    hierarchy_copy(device, (AddressRange){.address = BASE + 40, .size = 100}, true);
    hierarchy_copy(device, (AddressRange){.address = BASE + 2 * LINE, .size = LINE}, false);
    static const uint16_t dirty_and_valid[] = {0x0e0e, 0x0101, 0x000f};
    for (uint64_t i = 0; i < COUNT(dirty_and_valid); i++) {
        L2Lines lines = lines_in(device, BASE + i * LINE, LINE);
        ck_assert_int_eq(lines.count, 1);
        ck_assert_uint_eq((uint16_t)*lines.items, dirty_and_valid[i]);
    }
    l2_contents_drop(device, (AddressRange){.address = BASE, .size = LINE + 1});
    ck_assert_int_eq(lines_in(device, BASE, LINES * LINE).count, 1);
    device_free(device);
}
END_TEST

SUITE("l2") {
    tcase_add_loop_test(tests, restored_lines_live_as_long_as_the_originals, 0, 8);
    TEST(a_copy_leaves_its_sectors_until_they_are_dropped);
}
