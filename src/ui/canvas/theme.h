/* Drawing code names roles; a theme gives each its colours and its glyph. */
#pragma once

#include "base/error.h"

/* X(ID, name). The marks of a timeline come first, with the stalls in the order of WarpState. */
/* clang-format off */
#define ROLES(X) \
    X(ARITHMETIC, arithmetic) X(BARRIER, barrier) X(BRANCH, branch) X(MEMORY, memory) \
    X(SHARED, shared) X(DEPENDENCY, dependency) X(UNIT, unit) X(READY, ready) X(TEXT, text) \
    X(LOAD, load) X(STORE, store) X(ATOMIC, atomic) X(JUMP, jump) X(ARRIVE, arrive) \
    X(EMPTY_SLOT, empty_slot) X(LANE_ACTIVE, lane_active) X(LANE_DONE, lane_done) \
    X(LANE_NEXT, lane_next) X(LANE_WAITING, lane_waiting) X(LANE_MASKED, lane_masked) \
    X(LANE_EXITED, lane_exited) X(LANE_ABSENT, lane_absent) X(MUTED, muted) X(STRONG, strong) \
    X(TITLE, title) X(FRAME, frame) X(ACCENT, accent) X(SELECTED, selected) X(SAY, say) \
    X(ASK, ask) X(ERROR, error) X(WARNING, warning)
/* clang-format on */

typedef enum __attribute__((packed)) {
#define X(id, name) ROLE_##id,
    ROLES(X)
#undef X
        ROLE_COUNT
} ThemeRole;

/* Colours are xterm's 256. */
enum { DEFAULT_COLOR = -1 };

typedef struct {
    int foreground, background;
    bool bold, reverse, underline;
} Style;

typedef struct {
    Phrase name, about;
    Style styles[ROLE_COUNT];
    wchar_t glyphs[ROLE_COUNT][2]; /* ASCII, then Unicode */
} Theme;

/* `name` is a bundled theme or a path. What a theme leaves out comes from `default`. */
bool theme_load(Theme *theme, const char *name, Error *error);
bool theme_from_text(Theme *theme, const char *text, size_t size, Error *error);
/* For NO_COLOR and terminals without any: the glyphs stay, and the styles become those of `mono`.
 */
void theme_remove_color(Theme *theme);

/* With `solid`, the style in which a block glyph shows the role's hue, for bars. */
Style theme_style(const Theme *theme, ThemeRole role, bool solid);
uint32_t color_rgb(int color);
/* The ratio that WCAG defines for two colours as 0xrrggbb: from 1 to 21. */
double color_contrast(uint32_t first, uint32_t second);
#define LEAST_CONTRAST 4.5
/* The nearest style in the 8 basic colours that can still be read. The terminal's own background is
 * taken to be black. A shape, unlike a letter, just keeps its hue. */
Style style_in_8_colors(Style style, bool is_shape);
