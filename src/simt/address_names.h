/* From an address back to the user's name for it. */
#pragma once

#include "simt/launch.h"

typedef struct {
    Phrase name;
    Type type;
    int64_t length; /* 0 if that memory has no array at all */
    int64_t index;  /* which may lie outside the array */
} ArrayElement;

/* Of the array that holds the address, or that lies closest to it. An array whose type is not known
 * gets `otherwise`. */
ArrayElement array_element_near(const Launch *launch, const Memory *memory, StateSpace space,
                                int64_t address, Type otherwise);
/* One that the host made has no name of its own, and goes by the argument that points into it. */
Phrase allocation_name(const Launch *launch, const Allocation *allocation);
