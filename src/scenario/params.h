/* The values of [params], through all layers. */
#pragma once

#include "scenario/settings.h"

typedef struct {
    Names values;
    LIST(Setting) settings; /* the last for each name, in the order of the first */
    int in_file;            /* how many the first layer has */
} Params;

Params params_resolve(ErrorContext *errors, const Layer *layers, int count);
/* A parameter that a later layer adds and nothing uses is most likely misspelt. */
void params_refuse_unused(ErrorContext *errors, const Params *params);
