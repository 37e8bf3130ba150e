#include "scenario/data/data_file.h"

#include "host/source.h"
#include "scenario/data/numerals.h"
#include "scenario/data/text_array.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns the file's size. */
static int64_t read_part(ErrorContext *errors, const DataFile *file, size_t offset, uint8_t *to,
                         size_t *size) {
    struct stat status = {0};
    int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = descriptor < 0 || fstat(descriptor, &status) != 0 ? -1 : 0;
    size_t done = 0;
    while (S_ISREG(status.st_mode) && done < *size &&
           (got = pread(descriptor, to + done, *size - done, (off_t)(offset + done))) > 0)
        done += (size_t)got;
    const char *problem = got < 0                   ? strerror(errno)
                          : S_ISREG(status.st_mode) ? NULL
                                                    : "it is not a regular file";
    if (descriptor >= 0)
        close(descriptor);
    if (problem)
        error_raise(errors, file->place, "cannot read '%s': %s%s", file->path, problem,
                    error_quotes_hint(file->place));
    *size = done;
    return status.st_size;
}

static bool has_extension(const DataFile *file, const char *extension) {
    const char *own = strrchr(file->path, '.');
    return own && strcasecmp(own, extension) == 0;
}

const DataFile *data_file_open(ErrorContext *errors, Span path, Type type, int64_t length) {
    DataFile *file = NEW(errors->arena, DataFile, 1);
    *file = (DataFile){.place = path, .path = path_resolve(errors->arena, path)};
    if (has_extension(file, ".npz") || has_extension(file, ".xlsx") || has_extension(file, ".ods"))
        error_raise(errors, path,
                    "'%.*s' is an archive; save one array as .npy, or one sheet as CSV",
                    QUOTE(path));
    if (!has_extension(file, ".npy")) {
        /* Excel saves a heading in the code page of Windows, and a number has no such bytes. */
        TextArray numbers =
            text_array_parse(errors, span_of(source_read_leniently(errors, path)), type, length);
        file->type = numbers.type;
        file->length = numbers.length;
        file->width = numbers.width;
        file->elements = numbers.bytes;
        return file;
    }
    size_t size = MAX_NPY_HEADER;
    uint8_t *start = NEW(errors->arena, uint8_t, size);
    int64_t whole = read_part(errors, file, 0, start, &size);
    file->npy = npy_read_header(errors, (Bytes){start, size}, whole, path);
    file->type = type ? type : file->npy.type;
    file->length = file->npy.length;
    file->width = file->npy.width;
    return file;
}

static void convert(ErrorContext *errors, const DataFile *file, const uint8_t *from, uint8_t *to) {
    Type stored = file->npy.type;
    int64_t done = numerals_convert(stored, from, file->type, to, file->length);
    if (done == file->length)
        return;
    uint64_t bits = load_bits(from + done * type_bytes(stored), type_bytes(stored));
    error_raise(errors, file->place, "element %" PRId64 " of '%s', %s, %s", done, file->path,
                type_bits_to_text(stored, bits).text,
                numeral_misfit(numeral_from_bits(stored, bits), file->type).text);
}

void data_file_read(ErrorContext *errors, const DataFile *file, uint8_t *to) {
    if (file->elements) {
        memcpy(to, file->elements, (size_t)file->length * type_bytes(file->type));
        return;
    }
    const NpyHeader *npy = &file->npy;
    size_t wanted = (size_t)npy->length * type_bytes(npy->type), size = wanted;
    Arena *scratch = arena_scratch(errors->arena);
    uint8_t *ordered = npy->type == file->type ? to : NEW(scratch, uint8_t, size),
            *stored = npy->column_rank ? NEW(scratch, uint8_t, size) : ordered;
    read_part(errors, file, npy->header_bytes, stored, &size);
    if (size < wanted)
        error_raise(errors, file->place, "'%s' has changed while it was read", file->path);
    if (npy->column_rank || npy->is_big_endian)
        npy_put_in_order(npy, stored, ordered);
    if (ordered != to)
        convert(errors, file, ordered, to);
    arena_free(scratch);
}
