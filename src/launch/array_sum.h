#pragma once

#include "scenario/array_sections.h"

/* What adding the elements one after another gives, in double precision. */
double array_sum(const Array *array);
