/* Draws an access to shared memory: each lane is stacked on the bank that it needs, so a bank
 * conflict shows as a tall stack. */
#pragma once

#include "ui/state/scene.h"

/* Takes the rows that it needs from `area`, and returns the sentence to show under the diagram.
 * `verb` is "load", "store" or "atomic". */
Phrase bank_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note, const char *verb);
