/* Finds the array and the index that an address stands for, so that a message can say x[40]. */
#pragma once

#include "debug/debug_info.h"
#include "simt/launch.h"

typedef struct {
    Phrase name;
    Type type;
    int64_t length;        /* in elements; 0 if the state space has no array at all */
    int64_t index;         /* may lie outside the array */
    int64_t offset, bytes; /* of the address from the array's start, and of the whole array */
    Span symbol;           /* its name in the PTX, or empty */
    const Allocation *allocation; /* null outside global memory */
    /* Its type in the source, whose kind is DEBUG_OPAQUE unless array_element_declared knows it. */
    DebugType declared;
} ArrayElement;

/* Returns the element at the address, in the array that holds the address or lies closest to it. If
 * the array's type is not known, `otherwise` is taken as its type. */
ArrayElement array_element_near(const Launch *launch, const Memory *memory, StateSpace space,
                                int64_t address, Type otherwise);
/* As array_element_near, with the name and the type that the source gives the array. To find these
 * may take a second build, so this is for messages only. */
ArrayElement array_element_declared(const Launch *launch, const Memory *memory, StateSpace space,
                                    int64_t address, Type otherwise);
/* Names what lies at an offset from the array's start: "x[40]", "tile[3][7]" or "edges[2].to". It
 * goes no deeper than to a part of `bytes` bytes. */
Phrase array_element_text(const ArrayElement *array, int64_t offset, int64_t bytes);
/* "40 elements" or "32 x 33 elements". */
Phrase array_size_text(const ArrayElement *array);
