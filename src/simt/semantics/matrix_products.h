/* The tensor cores' products, mma and wmma.mma. */
#pragma once

#include "simt/op_handlers.h"

OpHandler matrix_product;
