/* A screen in memory. Views draw on it; the terminal and `frame` show it. Drawing is always
 * clipped. */
#pragma once

#include "base/bits.h"
#include "ui/canvas/theme.h"

typedef struct {
    wchar_t glyph;  /* 0 in the second column of a wide character */
    wchar_t accent; /* a combining character, or 0 */
    ThemeRole role;
    bool solid;
} Cell;

typedef struct {
    int x, y, width, height;
} Rect;

/* What a click does. In a span of cycles, `value` is the first and `step` those in a cell. */
typedef enum { CLICK_WARP, CLICK_CYCLE, CLICK_SM, CLICK_VIEW, CLICK_ROW, CLICK_ELEMENT } ClickKind;
typedef struct {
    Rect rect;
    ClickKind kind;
    int64_t value;
} ClickTarget;

typedef struct {
    int width, height;
    Cell *cells;
    const Theme *theme;
    bool unicode;
    Arena arena; /* for what lasts one frame */
    LIST(ClickTarget) targets;
} Canvas;

Canvas canvas_new(int width, int height, const Theme *theme, bool unicode);
void canvas_free(Canvas *canvas);
INLINE Cell *canvas_cell(const Canvas *canvas, int x, int y) {
    return &canvas->cells[(size_t)y * canvas->width + x];
}
void canvas_add_target(Canvas *canvas, ClickTarget target);

/* Each takes as much as it can from one side of `rect`, and returns that part. */
Rect rect_cut_top(Rect *rect, int rows);
Rect rect_cut_bottom(Rect *rect, int rows);
Rect rect_cut_left(Rect *rect, int columns);
Rect rect_cut_right(Rect *rect, int columns);
Rect rect_inset(Rect rect, int columns, int rows);

/* Writes along one row of a rectangle. */
typedef struct {
    Canvas *canvas;
    int x, y, left, right;
} Pen;

Pen pen_at(Canvas *canvas, Rect rect, int row);
/* A pen for the next row of `rect`, which loses that row. */
Pen pen_next(Canvas *canvas, Rect *rect);
INLINE int pen_room(const Pen *pen) {
    return MAX(0, pen->right - pen->x);
}
void pen_move(Pen *pen, int column);
/* A pen for the next `width` columns, which this one skips. */
Pen pen_split(Pen *pen, int width);
/* Text that does not fit ends in an ellipsis. */
void pen_print(Pen *pen, ThemeRole role, const char *format, ...) PRINTF(3);
/* At the right end, which the pen then no longer reaches. */
void pen_print_right(Pen *pen, ThemeRole role, const char *format, ...) PRINTF(3);
void pen_glyph(Pen *pen, ThemeRole role, wchar_t glyph, int count);
/* The theme's glyph for the role. */
void pen_mark(Pen *pen, ThemeRole role, int count);
void pen_solid(Pen *pen, ThemeRole role, wchar_t glyph, int count);
/* A bar that takes `width` columns, filled to `share`. */
void pen_bar(Pen *pen, ThemeRole role, double share, int width);
/* One cell of a column chart, filled from below. */
void pen_level(Pen *pen, ThemeRole role, double share);

void canvas_fill(Canvas *canvas, Rect rect, ThemeRole role);
/* Returns the inside, with a margin at the left and the right. */
Rect canvas_box(Canvas *canvas, Rect rect, ThemeRole role, const char *title);
/* A heading with a rule after it, on the next row of `rect`. */
void canvas_heading(Canvas *canvas, Rect *rect, const char *title);
int canvas_paragraph_rows(const char *text, int width);
void canvas_paragraph(Canvas *canvas, Rect rect, ThemeRole role, const char *text);
