/* Reads an ELF file that may be damaged: whatever lies outside it reads as zeros. */
#pragma once

#include "base/bits.h"
#include "host/files.h"

#include <string.h>

/* The records of ELF64 are declared here, since macOS has no <elf.h>. */
typedef struct {
    uint32_t name; /* an offset in the strings */
    uint8_t info, visibility;
    uint16_t section;
    uint64_t value, size;
} ElfSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type, symbol;
    int64_t addend; /* only in the sections that are named .rela */
} ElfRelocation;

typedef struct {
    uint32_t owner_bytes, content_bytes, type;
} ElfNoteHeader;

/* Copies `size` bytes off the front, or empties `from` and returns false. */
INLINE bool bytes_take(Bytes *from, void *to, size_t size) {
    bool fits = size <= from->size;
    memset(to, 0, size);
    if (fits && size)
        memcpy(to, from->at, size);
    *from = fits && size ? (Bytes){from->at + size, from->size - size} : fits ? *from : (Bytes){0};
    return fits;
}

INLINE Bytes bytes_part(Bytes all, uint64_t offset, uint64_t size) {
    return offset < all.size ? (Bytes){all.at + offset, MIN(size, all.size - offset)} : (Bytes){0};
}

/* Takes the text up to the next NUL, and skips the NUL. */
INLINE Span bytes_take_string(Bytes *from) {
    size_t length = from->size ? strnlen((const char *)from->at, from->size) : 0;
    Span text = {.at = length ? (const char *)from->at : "", .length = (int)length};
    *from = bytes_part(*from, length + 1, UINT64_MAX);
    return text;
}

/* The first section with this name, or with this name followed by a dot and a number. */
Bytes elf_section(Bytes elf, const char *name);

/* The text at an offset in a section of strings. */
Span elf_string(Bytes table, uint32_t offset);
