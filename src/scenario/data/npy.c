/* The header is a Python dictionary, such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
#include "scenario/data/npy.h"

#include "base/limits.h"

#include <inttypes.h>
#include <stdlib.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof MAGIC - 1, ALIGNMENT = 64 };

static const Type TYPES[] = {U8, S8, U16, S16, U32, S32, U64, S64, F16, F32, F64};

static Phrase code_of(Type type) {
    return phrase("%c%d", is_float(type) ? 'f' : is_signed(type) ? 'i' : 'u', type_bytes(type));
}

bool npy_has_magic(Bytes start) {
    return start.size >= MAGIC_BYTES && memcmp(start.at, MAGIC, MAGIC_BYTES) == 0;
}

static _Noreturn void fail_damaged(ErrorContext *errors, Span place) {
    error_raise(errors, place, "'%.*s' is no .npy file, or its header is damaged", QUOTE(place));
}

static const char *value_of(ErrorContext *errors, const char *header, const char *key, Span place) {
    const char *at = strstr(header, key);
    if (!at || !(at = strchr(at, ':')))
        fail_damaged(errors, place);
    return at + 1 + strspn(at + 1, " ");
}

static Type read_type(ErrorContext *errors, const char *text, Span place) {
    int length = (int)strcspn(text + (*text != 0), "'\"");
    Phrase code = phrase("%.*s", MAX(length - 1, 0), length ? text + 2 : "");
    for (size_t i = 0; i < COUNT(TYPES); i++)
        if (strcmp(code.text, code_of(TYPES[i]).text) == 0)
            return TYPES[i];
    if (strcmp(code.text, "b1") != 0)
        error_raise(
            errors, place,
            "'%.*s' holds the type %.*s, but an array holds only integers or floats of up to 64 "
            "bits; save it with %s",
            QUOTE(place), (int)MIN(strcspn(text, ","), 20), text,
            *code.text == 'c' ? ".view of a float type" : ".astype of such a type");
    return U8;
}

NpyHeader npy_read_header(ErrorContext *errors, Bytes start, int64_t size, Span place) {
    size_t count_bytes = start.size > MAGIC_BYTES && start.at[MAGIC_BYTES] > 1 ? 4 : 2,
           text = MAGIC_BYTES + 2 + count_bytes;
    if (!npy_has_magic(start) || start.size < text)
        fail_damaged(errors, place);
    NpyHeader read = {.length = 1,
                      .header_bytes =
                          text + load_bits(start.at + text - count_bytes, (int)count_bytes)};
    if (read.header_bytes > start.size)
        fail_damaged(errors, place);
    const char *header =
        arena_string(errors->arena, (const char *)start.at + text, read.header_bytes - text);
    const char *type = value_of(errors, header, "descr", place);
    read.type = read_type(errors, type, place);
    read.is_big_endian = type[1] == '>';
    char *at = (char *)value_of(errors, header, "shape", place);
    int long_sides = 0;
    for (int axis = 0; *at && *(at += 1 + strspn(at + 1, " ")) != ')'; axis++) {
        int64_t side = strtoll(at, &at, 10);
        at += strspn(at, "L ");
        if (side < 0 || (*at != ',' && *at != ')'))
            fail_damaged(errors, place);
        if (side == 0 || side > MAX_ARRAY_BYTES / type_bytes(read.type) / read.length)
            error_raise(errors, place, "'%.*s' must hold from one element up to %s", QUOTE(place),
                        phrase_bytes(MAX_ARRAY_BYTES).text);
        read.length *= side;
        read.width = axis ? side : 0;
        if (side > 1)
            read.sides[long_sides++] = side;
        if (*at == ')')
            break;
    }
    if (*value_of(errors, header, "fortran_order", place) == 'T' && long_sides > 1)
        read.column_rank = long_sides;
    if (size - (int64_t)read.header_bytes != read.length * type_bytes(read.type))
        error_raise(errors, place, "'%.*s' should have %s of data, but has %s", QUOTE(place),
                    phrase_count(read.length * type_bytes(read.type), "byte").text,
                    phrase_number(size - (int64_t)read.header_bytes).text);
    return read;
}

/* In Fortran order the first index runs fastest. `index` counts through the elements as C does. */
void npy_put_in_order(const NpyHeader *header, const uint8_t *from, uint8_t *to) {
    int size = type_bytes(header->type), rank = header->column_rank;
    int64_t index[MAX_NPY_RANK] = {0}, strides[MAX_NPY_RANK] = {1}, place = 0;
    for (int axis = 1; axis < rank; axis++)
        strides[axis] = strides[axis - 1] * header->sides[axis - 1];
    for (int64_t i = 0; i < header->length; i++) {
        uint64_t bits = load_bits(from + (rank ? place : i) * size, size);
        store_bits(to + i * size,
                   header->is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits, size);
        for (int axis = rank - 1; axis >= 0; axis--) {
            place += strides[axis];
            if (++index[axis] < header->sides[axis])
                break;
            place -= index[axis] * strides[axis];
            index[axis] = 0;
        }
    }
}

void npy_write(FILE *out, Type type, const void *bytes, int64_t length) {
    Phrase header = phrase("{'descr': '<%s', 'fortran_order': False, 'shape': (%" PRId64 ",), }",
                           code_of(type).text, length);
    int before = MAGIC_BYTES + 4,
        size = (int)round_up(before + (int64_t)strlen(header.text) + 1, ALIGNMENT) - before;
    fprintf(out, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, size, 0, size - 1, header.text);
    fwrite(bytes, type_bytes(type), length, out);
}
