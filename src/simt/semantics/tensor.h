/* The tensor cores' instructions. isa/matrices.h says which lane holds what. */
#pragma once

#include "simt/semantics/perform.h"

Perform multiply_matrices, move_fragment, move_tiles, transpose_tile;
