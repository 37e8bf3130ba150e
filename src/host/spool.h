/* A spool is a list of JSON values in a file with no name. It takes no memory however
 * long it grows, and outlives a process that is killed while adding to it. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Null, with the reason in `error`, if no temporary file can be made. Close it with spool_free. */
FILE *spool_new(Error *error);
void spool_free(FILE *spool);
/* Writes the value and frees it. */
void spool_add(FILE *spool, json_t *value);
/* False, with a message in `error`, if a value could not be written. */
bool spool_is_whole(FILE *spool, Error *error);

/* Frees `previous` and returns the next value, or the first if `previous` is null. Null at the end.
 */
json_t *spool_next(FILE *spool, json_t *previous);

#define EACH_SPOOLED(value, spool)                                                                 \
    for (json_t * (value) = NULL; ((value) = spool_next(spool, value));)
