/* A film as one web page that needs nothing else, or as an asciicast of version 2. */
#pragma once

#include "ui/record/recording.h"

void recording_write_page(FILE *out, const Recording *film);
void recording_write_asciicast(FILE *out, const Recording *film);
