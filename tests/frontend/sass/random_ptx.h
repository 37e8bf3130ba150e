/* Random kernels that ptxas takes, and whose results PTX defines. */
#pragma once

#include "support.h"

/* Each kernel takes three words for a thread, and stores one. */
char *random_ptx(Random *random, int kernels);
