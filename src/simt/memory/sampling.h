/* Texture fetches, after the appendix "Texture Fetching" of the CUDA Programming Guide. */
#pragma once

#include "simt/semantics/perform.h"

OpHandler texture_fetch;
