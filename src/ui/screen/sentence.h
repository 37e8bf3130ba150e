/* The one sentence under the view. It is a notice if there is one, or what the lecture's step says
 * while the screen stands at that step. Otherwise it is about the view, or the selected warp. */
#pragma once

#include "ui/state/scene.h"

typedef struct {
    const char *text;
    ThemeRole role;
} Sentence;

/* The text lasts as long as both the scene's canvas and its state. */
Sentence sentence_of(const Scene *scene);
/* The rows that the view must leave free at the bottom of the area. They depend on the scenario and
 * the step, but not on the cycle, so the view does not move while time does. */
int sentence_rows(const Scene *scene, Rect area);
/* Draws at the bottom of the area, on `rows` rows. A longer sentence covers more. Removes
 * the rows from the area. */
void sentence_draw(const Scene *scene, Rect *area, int rows);
