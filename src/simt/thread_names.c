#include "simt/thread_names.h"

#include <ctype.h>
#include <stdlib.h>

static int dimensions_of(const int64_t size[3]) {
    return size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
}

static Phrase coordinates_text(int64_t index, const int64_t size[3], const char *separator) {
    Phrase text = {""};
    for (int axis = 0; axis < dimensions_of(size); index /= size[axis++])
        phrase_add(&text, "%s%lld", axis ? separator : "", (long long)(index % size[axis]));
    return text;
}

static Phrase index_text(int64_t index, const int64_t size[3]) {
    return phrase(dimensions_of(size) > 1 ? "(%s)" : "%s",
                  coordinates_text(index, size, ", ").text);
}

Phrase block_name(const Launch *launch, int64_t block) {
    return index_text(block, launch->blocks);
}

Phrase thread_name(const Launch *launch, int64_t thread) {
    return index_text(thread, launch->threads);
}

Phrase thread_full_name(const Launch *launch, int64_t block, int64_t thread) {
    return phrase("thread %s of block %s", thread_name(launch, thread).text,
                  block_name(launch, block).text);
}

Phrase block_label(const Launch *launch, int64_t block) {
    return phrase("B%s", coordinates_text(block, launch->blocks, ",").text);
}

/* coordinates = ["("] number {"," number} [")"]. Returns how many there are, or 0 for a bad text.
 */
static int read_coordinates(Span text, int64_t coordinates[3]) {
    Span rest = span_trim(text);
    if (rest.length >= 2 && *rest.at == '(' && span_end(rest)[-1] == ')')
        rest = span_between(rest, rest.at + 1, span_end(rest) - 1);
    int count = 0;
    for (; rest.at && count < 3; count++) {
        Span number = span_cut(&rest, ",");
        char *end = NULL;
        if (!number.length || !isdigit((unsigned char)*number.at))
            return 0;
        coordinates[count] = strtoll(number.at, &end, 10);
        if (end != span_end(number))
            return 0;
    }
    return rest.at ? 0 : count;
}

static bool read_index(Span text, const char *noun, const int64_t size[3], int64_t *index,
                       Error *error) {
    int64_t at[3] = {0};
    int count = read_coordinates(text, at);
    Phrase range = phrase("the %ss go from %s to %s", noun, index_text(0, size).text,
                          index_text(volume(size) - 1, size).text);
    if (count == 0) {
        error_set(error, (Span){0}, "'%.*s' is not the index of a %s: %s", QUOTE(text), noun,
                  range.text);
    } else if (count < dimensions_of(size)) {
        error_set(error, (Span){0}, "a %s of this launch has %d coordinates: %s", noun,
                  dimensions_of(size), range.text);
    } else if (at[0] >= size[0] || at[1] >= size[1] || at[2] >= size[2]) {
        error_set(error, (Span){0}, "there is no %s %.*s: %s", noun, QUOTE(text), range.text);
    } else {
        *index = at[0] + size[0] * (at[1] + size[1] * at[2]);
        return true;
    }
    return false;
}

bool block_name_read(const Launch *launch, Span text, int64_t *block, Error *error) {
    return read_index(text, "block", launch->blocks, block, error);
}

bool thread_name_read(const Launch *launch, Span text, int64_t *thread, Error *error) {
    return read_index(text, "thread", launch->threads, thread, error);
}
