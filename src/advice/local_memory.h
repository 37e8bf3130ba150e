/* Advice on values of a thread that lie in local memory: spills, and arrays with a changing index.
 */
#pragma once

#include "advice/inquiry.h"

FlawFinder find_local_memory;
