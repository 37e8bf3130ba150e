/* Writes judged cases as JUnit XML. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* `cases` is a spool (host/spool.h), in which each case also has its `file`. With `names_files`,
 * the file is a part of the test's name too. */
void junit_write(FILE *out, FILE *cases, bool names_files);
