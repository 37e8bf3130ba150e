/* Holds the arrays of the data view against the values that their scenario expects. */
#pragma once

#include "grading/verdict.h"
#include "ui/replay/replay.h"

/* The scenario's array for one of the view's, or null if nothing is expected of it. */
const Array *wrong_elements_array(const Replay *run, const DataArray *array);
/* The right value of an element, if the run has finished and the element is wrong. Else empty. */
Phrase wrong_elements_expected(const Replay *run, const DataArray *array, int64_t element);
