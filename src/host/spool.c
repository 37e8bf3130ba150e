#include "host/spool.h"

#include <errno.h>
#include <string.h>

FILE *spool_new(Error *error) {
    FILE *spool = tmpfile();
    if (!spool)
        error_set(error, (Span){0}, "cannot make a temporary file: %s", strerror(errno));
    return spool;
}

void spool_free(FILE *spool) {
    if (spool)
        fclose(spool);
}

bool spool_is_whole(FILE *spool, Error *error) {
    if (ferror(spool))
        error_set(error, (Span){0}, "cannot write the results to a temporary file");
    return !ferror(spool);
}

void spool_add(FILE *spool, json_t *value) {
    json_dumpf(value, spool, JSON_COMPACT);
    fputc('\n', spool);
    fflush(spool);
    json_decref(value);
}

json_t *spool_next(FILE *spool, json_t *previous) {
    if (!previous)
        fseek(spool, 0, SEEK_SET);
    json_decref(previous);
    return json_loadf(spool, JSON_DISABLE_EOF_CHECK, NULL);
}
