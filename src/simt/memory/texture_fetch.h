/* tex and tld4, after the appendix "Texture Fetching" of the CUDA Programming Guide. */
#pragma once

#include "simt/op_handlers.h"

OpHandler texture_fetch;
