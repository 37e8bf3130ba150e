/* Files and folders that several processes use at once. */
#pragma once

#include "host/files.h"

/* Makes a folder with a new name among the temporary ones. Null, with errno set, on an error. */
char *shared_folder_create(Arena *arena);
/* Makes no parents, so a folder that another process has removed stays removed. */
void shared_folder_add_subfolder(const char *path);

/* A symbolic link that leads nowhere exists too. */
bool shared_file_exists(const char *path);
/* Appends with one write, so the bytes of two processes never mix. False if the disk is full. */
bool shared_file_append(const char *path, const void *bytes, size_t size);
/* Waits until no other process has the file locked, and makes the file if need be. Returns the
 * descriptor whose closing ends the lock, or -1 on an error. */
int shared_file_lock(const char *path);
/* Whether the other process's standard error leads where ours does. */
bool shared_file_is_stderr_of(int process);
