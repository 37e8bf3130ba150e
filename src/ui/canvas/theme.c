#include "ui/canvas/theme.h"

#include "base/bits.h"
#include "base/expr.h"
#include "base/ini.h"
#include "base/portable_math.h"
#include "host/source.h"

#include <math.h>
#include <string.h>

/* A key of a theme is a role, or one of two groups of roles that share a colour. */
enum { GROUP_ISSUING = ROLE_COUNT, GROUP_WAITING, THEME_KEYS };

static const char *const ROLE_NAMES[THEME_KEYS + 1] = {[GROUP_ISSUING] = "issuing",
                                                       [GROUP_WAITING] = "waiting",
#define X(id, name) [ROLE_##id] = #name,
                                                       ROLES(X)
#undef X
};

static Bitmask roles_of_key(int key) {
    if (key == GROUP_ISSUING)
        return bit(ROLE_ARITHMETIC) | bit(ROLE_LOAD) | bit(ROLE_STORE) | bit(ROLE_ATOMIC) |
               bit(ROLE_JUMP) | bit(ROLE_ARRIVE);
    if (key == GROUP_WAITING)
        return bit(ROLE_BRANCH) | bit(ROLE_SHARED) | bit(ROLE_DEPENDENCY) | bit(ROLE_UNIT);
    return bit(key);
}

enum { BASIC_BLACK = 0, BASIC_WHITE = 7, FIRST_CUBE = 16, FIRST_GREY = 232 };

static int parse_color(ErrorContext *errors, Span word) {
    static const char *const names[] = {"default", "black",   "red",  "green", "yellow",
                                        "blue",    "magenta", "cyan", "white", NULL};
    if (span_is_name(word))
        return names_choose_word(errors, word, "colour", names) - 1;
    return (int)expr_in_range(errors, word, &(Names){0}, "a colour", 0, 255);
}

static Span next_word(Span *rest) {
    *rest = span_trim(*rest);
    Span word = {rest->source, rest->at, (int)strcspn(rest->at, " \t\n")};
    word.length = MIN(word.length, rest->length);
    *rest = span_between(*rest, span_end(word), span_end(*rest));
    return word;
}

/* style = (colour | "on" colour | "bold" | "reverse" | "underline")* */
static Style parse_style(ErrorContext *errors, Span rest) {
    Style style = {.foreground = DEFAULT_COLOR, .background = DEFAULT_COLOR};
    bool has_color = false;
    do {
        Span word = next_word(&rest);
        if (span_is(word, "on")) {
            style.background = parse_color(errors, next_word(&rest));
        } else if (span_is(word, "bold") || span_is(word, "reverse") ||
                   span_is(word, "underline")) {
            *(span_is(word, "bold")      ? &style.bold
              : span_is(word, "reverse") ? &style.reverse
                                         : &style.underline) = true;
        } else {
            style.foreground = parse_color(errors, word);
            if (has_color)
                error_raise(errors, word, "a second colour needs 'on' before it");
            has_color = true;
        }
    } while (rest.length);
    return style;
}

/* glyphs = ASCII [UNICODE] */
static void parse_glyphs(ErrorContext *errors, Span rest, wchar_t glyphs[2]) {
    for (int i = 0; i < 2; i++) {
        Span word = next_word(&rest);
        const char *at = word.at;
        glyphs[i] = word.length ? text_next(&at) : i ? glyphs[0] : 0;
        if (!glyphs[i] || at != span_end(word) || text_character_width(glyphs[i]) != 1 ||
            glyphs[0] > '~' || (i == 1 && rest.length))
            error_raise(
                errors, word,
                "expected one ASCII character, and maybe one narrow character for UTF-8 terminals");
    }
}

static void set_style(Theme *theme, Bitmask roles, Style style) {
    EACH_BIT (role, roles)
        theme->styles[role] = style;
}

static void set_glyphs(ErrorContext *errors, Theme *theme, Bitmask roles, Span text) {
    wchar_t glyphs[2];
    parse_glyphs(errors, text, glyphs);
    EACH_BIT (role, roles) {
        theme->has_own_glyph[role] =
            theme->glyphs[role][1] != ' ' && theme->glyphs[role][1] != glyphs[1];
        memcpy(theme->glyphs[role], glyphs, sizeof glyphs);
    }
}

static bool is_prose(Span section, Span key) {
    return span_is(section, "theme") && span_is(key, "about");
}

static void read_theme(ErrorContext *errors, Source *source, Theme *theme) {
    static const char *const sections[] = {"theme", "colors", "glyphs", NULL};
    static const char *const theme_keys[] = {"about", NULL};
    if (!source->bundled || !text_ends_with(source->name, "/default.ini"))
        read_theme(errors, source_find(errors, span_literal("default"), BUNDLED_THEME), theme);
    IniFile file = ini_read(errors, source, is_prose);
    if (file.count == 0)
        error_raise(errors, span_of(source),
                    "this is no theme: it has no [theme], [colors] or [glyphs]");
    int first_lines[COUNT(sections)][THEME_KEYS] = {{0}};
    Bitmask given[COUNT(sections)] = {0}; /* a role that the file names wins over its group */
    EACH (const IniSection, section, file) {
        int kind = names_choose_word(errors, section->name, "section", sections);
        EACH (const IniEntry, entry, section->entries) {
            int key = kind ? names_choose_word(errors, entry->key, "role", ROLE_NAMES)
                           : names_choose_word(errors, entry->key, "key", theme_keys);
            if (first_lines[kind][key])
                error_raise(errors, entry->key, "'%.*s' is given twice; the first is on line %d",
                            QUOTE(entry->key), first_lines[kind][key]);
            first_lines[kind][key] = entry->line;
            Bitmask roles = roles_of_key(key) & ~given[kind];
            given[kind] |= key < ROLE_COUNT ? roles : 0;
            if (kind == 0)
                theme->about = phrase("%s", span_prose(errors->arena, entry->value));
            else if (kind == 1)
                set_style(theme, roles, parse_style(errors, entry->value));
            else
                set_glyphs(errors, theme, roles, entry->value);
        }
    }
}

typedef struct {
    Theme theme;
    const char *name, *text;
    size_t size;
} ThemeJob;

static void load(ErrorContext *errors, void *context) {
    ThemeJob *job = context;
    for (int role = 0; role < ROLE_COUNT; role++)
        job->theme.glyphs[role][0] = job->theme.glyphs[role][1] = ' ';
    job->theme.name = phrase("%s", job->name);
    read_theme(errors,
               job->text ? source_from_bytes(errors, job->name, job->text, job->size)
                         : source_find(errors, span_literal(job->name), BUNDLED_THEME),
               &job->theme);
}

static bool load_into(Theme *theme, ThemeJob job, Error *error) {
    Arena arena = {0};
    bool loaded = error_try(&arena, error, load, &job);
    arena_free(&arena);
    if (loaded)
        *theme = job.theme;
    return loaded;
}

bool theme_load(Theme *theme, const char *name, Error *error) {
    return load_into(theme, (ThemeJob){.name = name}, error);
}

bool theme_from_text(Theme *theme, const char *text, size_t size, Error *error) {
    return load_into(theme, (ThemeJob){.name = "theme", .text = text, .size = size}, error);
}

void theme_remove_color(Theme *theme) {
    Theme mono;
    Error error;
    if (theme_load(&mono, "mono", &error))
        memcpy(theme->styles, mono.styles, sizeof mono.styles);
}

Style theme_style(const Theme *theme, ThemeRole role) {
    Style style = theme->styles[role];
    /* The colours of ROLE_TEXT replace the terminal's default colours. */
    if (style.foreground == DEFAULT_COLOR)
        style.foreground = theme->styles[ROLE_TEXT].foreground;
    if (style.background == DEFAULT_COLOR)
        style.background = theme->styles[ROLE_TEXT].background;
    return style;
}

static bool is_black_or_white(int color) {
    return color != DEFAULT_COLOR && color_rgb(color) % 0xffffff == 0;
}

/* The hue is the role's background, unless that is only black or white behind coloured text. */
int theme_hue(const Theme *theme, ThemeRole role) {
    Style style = theme->styles[role];
    bool is_tinted = style.background != DEFAULT_COLOR && role != ROLE_TEXT &&
                     (!is_black_or_white(style.background) || is_black_or_white(style.foreground));
    return is_tinted ? style.background : theme_style(theme, role).foreground;
}

uint32_t color_rgb(int color) {
    static const uint32_t basic[FIRST_CUBE] = {
        0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
        0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
    static const uint32_t levels[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (color < FIRST_CUBE)
        return basic[color];
    if (color >= FIRST_GREY)
        return (8 + 10 * (uint32_t)(color - FIRST_GREY)) * 0x010101;
    color -= FIRST_CUBE;
    return levels[color / 36] << 16 | levels[color / 6 % 6] << 8 | levels[color % 6];
}

static double luminance(uint32_t rgb) {
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0;
    for (size_t i = 0; i < COUNT(weights); i++)
        sum += weights[i] * linear_from_srgb((int)(rgb >> 8 * i & 0xff));
    return sum;
}

double color_contrast(uint32_t first, uint32_t second) {
    double a = luminance(first) + 0.05, b = luminance(second) + 0.05;
    return fmax(a, b) / fmin(a, b);
}

/* Maps a colour to the 8 basic ones. Grey text gets the terminal's default colour. */
static int color_of_8(int color, bool is_background) {
    enum { DARK = 0x70, LIGHT = 0xc0 };
    if (color < FIRST_CUBE)
        return color < 0 ? color : color % 8;
    uint32_t rgb = color_rgb(color), red = rgb >> 16, green = rgb >> 8 & 0xff, blue = rgb & 0xff;
    uint32_t most = MAX(red, MAX(green, blue)), least = MIN(red, MIN(green, blue)),
             middle = (most + least) / 2;
    if (is_background && most < DARK)
        return BASIC_BLACK;
    if (most == least)
        return most < DARK / 2                  ? BASIC_BLACK
               : most >= LIGHT || is_background ? BASIC_WHITE
                                                : DEFAULT_COLOR;
    return (red > middle) | (green > middle) << 1 | (blue > middle) << 2;
}

Style style_in_8_colors(Style style, bool is_shape) {
    style.foreground = color_of_8(style.foreground, false);
    style.background = color_of_8(style.background, true);
    int ink = style.foreground == DEFAULT_COLOR ? BASIC_WHITE : style.foreground,
        paper = style.background == DEFAULT_COLOR ? BASIC_BLACK : style.background;
    if (is_shape ? ink != paper
                 : color_contrast(color_rgb(ink), color_rgb(paper)) >= LEAST_CONTRAST)
        return style;
    /* A dark hue cannot be read on black, nor a bright hue on white. So the hue becomes the
     * background, under black or white text. */
    if (paper == BASIC_BLACK)
        style.background = paper = ink;
    style.foreground = color_contrast(color_rgb(BASIC_WHITE), color_rgb(paper)) >
                               color_contrast(color_rgb(BASIC_BLACK), color_rgb(paper))
                           ? BASIC_WHITE
                           : BASIC_BLACK;
    return style;
}
