/* Writes a recording as one self-contained web page, or as an asciicast of version 2. */
#pragma once

#include "ui/record/recording.h"

void recording_write_page(FILE *out, const Recording *recording);
void recording_write_asciicast(FILE *out, const Recording *recording);
