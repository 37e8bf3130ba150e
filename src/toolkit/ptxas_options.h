/* The options of ptxas that change the machine code, such as -maxrregcount.
 *
 * A fat binary records them beside its PTX. We keep them in a comment on the last line of that PTX,
 * so that they reach ptxas again from wherever the text goes, a saved launch included. */
#pragma once

#include "host/files.h"

/* Returns the text with the comment, or as it is if no option in `recorded` changes the code. */
char *ptxas_options_attach(Arena *arena, char *ptx, Span recorded);
/* Adds the options in the text's comment to a command. Anyone can write that comment, so an option
 * that would name a file never gets through. */
void ptxas_options_add(Arena *arena, Span ptx, Paths *command);
