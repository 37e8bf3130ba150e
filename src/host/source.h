/* Reading input: files on disk, and the lessons, GPUs and themes built into the program. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *path;
    const unsigned char *bytes;
    size_t size;
} BundledFile;

/* The files lie in the order of sources.am, up to a null path. build-aux/bundle writes the table.
 */
extern const BundledFile bundled_files[];

typedef enum { BUNDLED_LESSON, BUNDLED_GPU, BUNDLED_THEME, BUNDLED_OTHER } BundledKind;

BundledKind bundled_kind(const BundledFile *file);
/* The file's name with no folder, extension or leading number. */
Phrase bundled_name(const BundledFile *file);

/* All the functions below give UTF-8 text with "\n" line ends and no BOM, or fail and name the
 * cause. */
Source *source_from_bytes(ErrorContext *errors, const char *name, const void *bytes, size_t size);
/* `path` is relative to the file that it stands in. */
Source *source_read(ErrorContext *errors, Span path);
/* As source_read, for a text whose words are only shown or skipped: a byte that is no UTF-8 becomes
 * a question mark. */
Source *source_read_leniently(ErrorContext *errors, Span path);
/* As source_read_leniently, and takes UTF-16 too, which Excel and PowerShell write. */
Source *source_read_data(ErrorContext *errors, Span path);
/* `name` is a bundled name or a path. */
Source *source_find(ErrorContext *errors, Span name, BundledKind kind);
