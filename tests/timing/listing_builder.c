#include "timing/listing_builder.h"

#include <inttypes.h>

static uint64_t control_bits(const char *words) {
    char *rest = NULL;
    uint64_t stall = strtoul(words, &rest, 10), stays = 1, result = 7, sources = 7, awaited = 0;
    for (; *rest; rest++) {
        stays &= *rest != 'y';
        result = *rest == 'r' ? strtoul(rest + 1, NULL, 10) : result;
        sources = *rest == 's' ? strtoul(rest + 1, NULL, 10) : sources;
        awaited |= *rest == 'w' ? bit(rest[1] - '0') : 0;
    }
    return (stall | stays << 4 | result << 5 | sources << 8 | awaited << 11) << 41;
}

char *listing_from_shorthand(const char *code) {
    char *listing = text_of("%s", LISTING_HEAD), *rest = NULL;
    int address = 0;
    for (char *line = strtok_r(text_of("%s", code), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *end = strchr(line, ';');
        listing = !end ? text_of("%s%s\n", listing, line)
                       : text_of("%s/*%04x*/ %.*s ; /* 0x0 */\n/* 0x%016" PRIx64 " */\n", listing,
                                 address, (int)(end - line), line, control_bits(end + 1));
        address += end ? 16 : 0;
    }
    return listing;
}

void listing_write_kernel(const char *listing) {
    write_text("k.ptx",
               ".version 7.0\n.target sm_75\n.address_size 64\n.entry k(.param .u64 x) { ret; }\n");
    write_text("k.sass", listing);
}
