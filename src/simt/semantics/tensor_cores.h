/* The tensor cores' instructions. isa/matrices.h says which lane holds what. */
#pragma once

#include "simt/op_handlers.h"

OpHandler tensor_mma, tensor_load_store_fragment, tensor_load_store_tiles, tensor_movmatrix;
