/* Finds the array and the index that an address stands for, so that a message can say x[40]. */
#pragma once

#include "simt/launch.h"

typedef struct {
    Phrase name;
    Type type;
    int64_t length; /* in elements; 0 if the state space has no array at all */
    int64_t index;  /* may lie outside the array */
} ArrayElement;

/* Returns the element at the address, in the array that holds the address or lies closest to it. If
 * the array's type is not known, `otherwise` is taken as its type. */
ArrayElement array_element_near(const Launch *launch, const Memory *memory, StateSpace space,
                                int64_t address, Type otherwise);
/* An allocation that the host made has no name, so it is named after the kernel argument that
 * points into it. */
Phrase allocation_name(const Launch *launch, const Allocation *allocation);
