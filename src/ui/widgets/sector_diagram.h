/* Draws an access to global memory: the sectors that it moves, and which of their bytes it uses.
 * This shows how well the access is coalesced. */
#pragma once

#include "ui/state/scene.h"

/* Takes the rows that it needs from `area`, and returns the sentence to show under the diagram.
 * `verb` is "load", "store" or "atomic". */
Phrase sector_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note,
                           const char *verb);
