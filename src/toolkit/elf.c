#include "toolkit/elf.h"

#include <ctype.h>

typedef struct {
    uint8_t identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t header_bytes, segment_bytes, segment_count, section_bytes, section_count;
    uint16_t names_section;
} ElfHeader;

typedef struct {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t alignment, entry_bytes;
} ElfSectionHeader;

static Bytes section_at(Bytes elf, const ElfHeader *file, int index, uint32_t *name) {
    ElfSectionHeader section;
    Bytes entry = bytes_part(elf, file->sections_offset + index * sizeof section, sizeof section);
    bytes_take(&entry, &section, sizeof section);
    *name = section.name;
    return bytes_part(elf, section.offset, section.size);
}

Span elf_string(Bytes table, uint32_t offset) {
    Bytes rest = bytes_part(table, offset, UINT64_MAX);
    return bytes_take_string(&rest);
}

Bytes elf_section(Bytes elf, const char *name) {
    ElfHeader file;
    uint32_t offset = 0;
    bytes_take(&(Bytes){elf.at, elf.size}, &file, sizeof file);
    Bytes names = section_at(elf, &file, file.names_section, &offset);
    int length = (int)strlen(name);
    for (int i = 0; i < file.section_count; i++) {
        Bytes section = section_at(elf, &file, i, &offset);
        Span own = elf_string(names, offset);
        if (own.length > length + 1 && own.at[length] == '.' &&
            isdigit((unsigned char)own.at[length + 1]))
            own.length = length;
        if (span_equals(own, name))
            return section;
    }
    return (Bytes){0};
}
