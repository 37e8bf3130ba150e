/* Tunes the C library's allocator, where it can be tuned. */
#pragma once

/* Lets the allocator keep some freed memory for the next request. Otherwise each of many small
 * launches would get its tables from the system, one page fault at a time. */
void malloc_tuning_keep_freed_memory(void);
