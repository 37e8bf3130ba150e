/* Moves matrices for the tensor cores: wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix.
 * isa/matrices.h says which lane holds which element. */
#pragma once

#include "simt/op_handlers.h"

OpHandler tensor_load_store_fragment, tensor_load_store_tiles, tensor_movmatrix;
