/* Atomics that take turns at one word, and threads that wait for a lock. */
#pragma once

#include "advice/inquiry.h"

FlawFinder find_contended_atomics;
