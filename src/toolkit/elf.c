#include "toolkit/elf.h"

#include <ctype.h>

static Bytes section_at(Bytes elf, const Elf64_Ehdr *file, int index, uint32_t *name) {
    Elf64_Shdr section;
    Bytes entry = bytes_part(elf, file->e_shoff + index * sizeof section, sizeof section);
    bytes_take(&entry, &section, sizeof section);
    *name = section.sh_name;
    return bytes_part(elf, section.sh_offset, section.sh_size);
}

Span elf_string(Bytes table, uint32_t offset) {
    Bytes rest = bytes_part(table, offset, UINT64_MAX);
    return bytes_take_string(&rest);
}

Bytes elf_section(Bytes elf, const char *name) {
    Elf64_Ehdr file;
    uint32_t offset = 0;
    bytes_take(&(Bytes){elf.at, elf.size}, &file, sizeof file);
    Bytes names = section_at(elf, &file, file.e_shstrndx, &offset);
    int length = (int)strlen(name);
    for (int i = 0; i < file.e_shnum; i++) {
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
