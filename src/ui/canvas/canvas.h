/* A screen in memory: a grid of character cells. Views draw on a canvas, and the terminal or the
 * `frame` command then shows it. All drawing is clipped, so no caller has to check its bounds. */
#pragma once

#include "base/bits.h"
#include "ui/canvas/theme.h"

typedef struct {
    wchar_t glyph;  /* 0 in the second column of a wide character */
    wchar_t accent; /* a combining character, or 0 */
    ThemeRole role;
    bool solid; /* a block glyph that shows the role's hue, as in a bar */
    ThemeRole
        behind; /* with `solid`: the role whose hue fills the rest of the cell, or ROLE_TEXT */
} Cell;

typedef struct {
    int x, y, width, height;
} Rect;

/* What a mouse click selects. */
typedef enum {
    CLICK_WARP,
    CLICK_LANE,
    CLICK_CYCLE,
    CLICK_SM,
    CLICK_VIEW,
    CLICK_ROW,
    CLICK_ELEMENT,
    CLICK_LINE,
    CLICK_ITEM,
    CLICK_LAUNCH
} ClickKind;
/* A rectangle that answers to clicks. `value` is the number of the warp, lane, cycle, SM, view,
 * menu row, array element, line, item of a view or launch that a click selects. */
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
    bool is_plain; /* it will be shown as text with no colours */
    Arena arena;   /* holds the cells, and all scratch memory of one frame */
    LIST(ClickTarget) targets;
} Canvas;

Canvas canvas_new(int width, int height, const Theme *theme, bool unicode);
void canvas_free(Canvas *canvas);
INLINE Cell *canvas_cell(const Canvas *canvas, int x, int y) {
    return &canvas->cells[(size_t)y * canvas->width + x];
}
Style canvas_style(const Canvas *canvas, const Cell *cell);
/* Whether an area of the role must be filled with the role's letter, because its colour alone would
 * not show it. */
bool canvas_is_lettered(const Canvas *canvas, ThemeRole role);
void canvas_add_target(Canvas *canvas, Rect rect, ClickKind kind, int64_t value);

/* Each of these four removes up to that many rows or columns from one side of `rect`, and returns
 * the removed part. */
Rect rect_cut_top(Rect *rect, int rows);
Rect rect_cut_bottom(Rect *rect, int rows);
Rect rect_cut_left(Rect *rect, int columns);
Rect rect_cut_right(Rect *rect, int columns);
/* The top rows of a rectangle, which is left as it is. */
Rect rect_top(Rect rect, int rows);
/* Shrinks the rectangle by a margin on every side. */
Rect rect_inset(Rect rect, int columns, int rows);

/* A cursor that writes from left to right along one row, between the columns `left` and `right`. */
typedef struct {
    Canvas *canvas;
    int x, y, left, right;
} Pen;

Pen pen_at(Canvas *canvas, Rect rect, int row);
/* Removes the top row of `rect`, and returns a pen for that row. */
Pen pen_next(Canvas *canvas, Rect *rect);
/* The columns that are left to write in. */
INLINE int pen_room(const Pen *pen) {
    return MAX(0, pen->right - pen->x);
}
/* `column` counts from the pen's left edge. */
void pen_move(Pen *pen, int column);
/* Returns a new pen for the next `width` columns, and moves `pen` past those columns. */
Pen pen_split(Pen *pen, int width);
/* Text that does not fit ends in an ellipsis. */
void pen_print(Pen *pen, ThemeRole role, const char *format, ...) PRINTF(3);
/* Writes against the right edge, and moves the pen's right edge to the start of that text. */
void pen_print_right(Pen *pen, ThemeRole role, const char *format, ...) PRINTF(3);
void pen_glyph(Pen *pen, ThemeRole role, wchar_t glyph, int count);
/* Writes the glyph that the theme gives to the role. */
void pen_mark(Pen *pen, ThemeRole role, int count);
/* Writes a block or line glyph in the role's hue, with no background. */
void pen_solid(Pen *pen, ThemeRole role, wchar_t glyph, int count);
/* Draws one cell in the hue of `lower` up to so many eighths of its height, and in the hue of
 * `upper` above that. */
void pen_stacked(Pen *pen, ThemeRole lower, int eighths, ThemeRole upper);
/* Draws a bar of `width` columns, filled to `share`, which is from 0 to 1. */
void pen_bar(Pen *pen, ThemeRole role, double share, int width);
/* Draws one cell of a column chart, filled from below to `share`. */
void pen_level(Pen *pen, ThemeRole role, double share);

void canvas_fill(Canvas *canvas, Rect rect, ThemeRole role);
/* Draws a frame in the role's hue. Returns the inside, less a margin at the left and the right. */
Rect canvas_box(Canvas *canvas, Rect rect, ThemeRole role, const char *title);
/* Draws a title and a horizontal line on the top row of `rect`, and removes that row from
 * `rect`. */
void canvas_heading(Canvas *canvas, Rect *rect, const char *title);
/* Draws the same in the room that the pen has left. */
void pen_heading(Pen *pen, const char *title);
/* The rows that the text takes when it is wrapped to that width. */
int canvas_paragraph_rows(const char *text, int width);
void canvas_paragraph(Canvas *canvas, Rect rect, ThemeRole role, const char *text);
