/* Evaluates the named integers of [params], which a later layer may replace or add to. */
#pragma once

#include "scenario/settings.h"

typedef struct {
    Names values;
    LIST(Setting) settings; /* each name's last setting, in the order in which the names appear */
    int in_file;            /* how many of the settings the file itself has */
} Params;

Params params_resolve(ErrorContext *errors, const Layer *layers, int count);
/* A parameter that a later layer adds and nothing uses is most likely misspelt. */
void params_refuse_unused(ErrorContext *errors, const Params *params);
