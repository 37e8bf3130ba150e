#include "host/mappings.h"

#include "host/disk_space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0 /* FreeBSD reserves nothing anyway */
#endif

static void *map(void *hint, size_t size, int flags, int file) {
    void *start = mmap(hint, size, PROT_READ | PROT_WRITE, flags, file, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *mapping_of_zeros(void *hint, size_t size) {
    return map(hint, size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

void *mapping_of_file(const char *path, size_t min_size) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return NULL;
    errno = disk_reserve(file, min_size);
    void *start = errno ? NULL : map(NULL, (size_t)lseek(file, 0, SEEK_END), MAP_SHARED, file);
    close(file);
    return start;
}

/* A page that is not resident may have been swapped out, so the bytes are looked at too. */
bool mapping_is_untouched(const void *start, size_t size) {
    const char *bytes = start;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    for (const char *page = bytes - (uintptr_t)bytes % page_bytes; page < bytes + size;
         page += page_bytes) {
        unsigned char state = 0;
        if (mincore((void *)page, page_bytes, (void *)&state) != 0 || (state & 1))
            return false;
    }
    return size && !*bytes && memcmp(bytes, bytes + 1, size - 1) == 0;
}

void mapping_free(void *start, size_t size) {
    munmap(start, size);
}
