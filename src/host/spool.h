/* A spool is a list of JSON values in a file with no name. It takes no memory however
 * long it grows, and outlives a process that is killed while adding to it. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Null, with the reason in `error`, if there can be no such file. Close it with spool_free. */
FILE *spool_new(Error *error);
void spool_free(FILE *spool);
/* Takes over the value. */
void spool_add(FILE *spool, json_t *value);
/* False, with a message in `error`, if a value could not be written. */
bool spool_is_whole(FILE *spool, Error *error);

/* The value after `previous`, which is freed, or the first for null. Null at the end. */
json_t *spool_next(FILE *spool, json_t *previous);

#define EACH_SPOOLED(value, spool)                                                                 \
    for (json_t * (value) = NULL; ((value) = spool_next(spool, value));)
