#include "host/disk_space.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* macOS has no posix_fallocate, and FreeBSD's ZFS refuses it. There a full disk shows only when the
 * bytes are written. */
int disk_reserve(int file, size_t size) {
#ifdef __linux__
    return posix_fallocate(file, 0, (off_t)size);
#else
    return lseek(file, 0, SEEK_END) >= (off_t)size || ftruncate(file, (off_t)size) == 0 ? 0 : errno;
#endif
}
