/* Prints a canvas as plain text, as text with terminal colour codes, or as SVG. */
#pragma once

#include "ui/canvas/canvas.h"

void export_text(FILE *out, const Canvas *canvas, bool color);
void export_svg(FILE *out, const Canvas *canvas);

enum { SVG_ROW_HEIGHT = 18 };

/* These print a canvas piece by piece, for recordings. export_svg_start leaves the <svg> element
 * open. export_svg_row draws at the top of the picture, so the caller must translate the row. */
void export_colored_row(FILE *out, const Canvas *canvas, int y);
void export_svg_start(FILE *out, const Canvas *canvas);
void export_svg_row(FILE *out, const Canvas *canvas, int y);
/* Whether row `y` has the same cells in two canvases of one size. */
bool export_same_row(const Canvas *a, const Canvas *b, int y);
/* Declares the CSS properties --NAME-ink and --NAME-paper, with the colours that SVG gives the
 * role. */
void export_css_colors(FILE *out, const Canvas *canvas, ThemeRole role, const char *name);
