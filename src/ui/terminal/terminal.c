#include "ui/terminal/terminal.h"

#include "ui/canvas/keycodes.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

enum { MOST_PAIRS = 64, ESCAPE_MILLISECONDS = 25 };

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static volatile sig_atomic_t ending_signal;
static SCREEN *screen;

static void note_signal(int number) {
    ending_signal = number;
}

const char *terminal_open(void) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return "the visualizer needs a terminal";
    /* If these variables are set, curses takes the size from them and ignores resizing. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    struct sigaction action = {.sa_handler = note_signal};
    for (size_t i = 0; i < COUNT(ENDING_SIGNALS); i++)
        sigaction(ENDING_SIGNALS[i], &action, NULL);
    screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return "TERM names no terminal that this system knows";
    const char *moves_cursor = tigetstr("cup");
    if (!moves_cursor || (intptr_t)moves_cursor == -1) {
        terminal_close();
        return "this terminal (see TERM) cannot move its cursor";
    }
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    curs_set(0);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_MILLISECONDS);
    if (has_colors() && start_color() == OK)
        use_default_colors();
    mouseinterval(0);
    mousemask(ALL_MOUSE_EVENTS, NULL);
    return NULL;
}

void terminal_close(void) {
    endwin();
    delscreen(screen);
}

void terminal_obey_signal(void) {
    if (!ending_signal)
        return;
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
}

bool terminal_has_color(void) {
    return has_colors() && COLORS >= 8;
}

void terminal_size(int *width, int *height) {
    *width = MAX(COLS, 1);
    *height = MAX(LINES, 1);
}

/* A direct-colour terminal takes 0xrrggbb, but it may read the lowest numbers as palette
 * entries. */
static int terminal_color(int color) {
    enum { DIRECT_COLORS = 1 << 24, PALETTE = 256 };
    if (COLORS < DIRECT_COLORS || color < 8)
        return color;
    int rgb = (int)color_rgb(color);
    return rgb < PALETTE ? rgb + PALETTE : rgb;
}

/* The curses colour pair for a style. A pair keeps its colours as long as the theme stays, so
 * curses never sends an unchanged cell again. */
static short pair_for(Style style, bool is_shape) {
    static struct { int foreground, background; } pairs[MOST_PAIRS];
    static short count = 1, oldest = 1;
    if (!terminal_has_color())
        return 0;
    if (COLORS < 256)
        style = style_in_8_colors(style, is_shape);
    int foreground = terminal_color(style.foreground),
        background = terminal_color(style.background);
    if (foreground == DEFAULT_COLOR && background == DEFAULT_COLOR)
        return 0;
    for (short pair = 1; pair < count; pair++)
        if (pairs[pair].foreground == foreground && pairs[pair].background == background)
            return pair;
    short pair = count;
    if (count < MOST_PAIRS)
        count++;
    else
        pair = oldest = (short)(oldest % (MOST_PAIRS - 1) + 1);
    pairs[pair].foreground = foreground;
    pairs[pair].background = background;
    init_extended_pair(pair, foreground, background);
    return pair;
}

static bool is_block(wchar_t glyph) {
    return glyph >= L'─' && glyph <= L'▟';
}

/* curses ignores Ctrl-Z while it writes to the terminal, so SIGTSTP is blocked during the write. */
static void update_screen(void) {
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGTSTP);
    wnoutrefresh(stdscr);
    sigprocmask(SIG_BLOCK, &held, &usual);
    doupdate();
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

void terminal_show(const Canvas *canvas) {
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            const Cell *cell = canvas_cell(canvas, x, y);
            Style style = canvas_style(canvas, cell);
            attr_t attributes = (style.bold ? A_BOLD : 0) | (style.reverse ? A_REVERSE : 0) |
                                (style.underline ? A_UNDERLINE : 0);
            cchar_t character;
            if (cell->glyph &&
                setcchar(&character, (wchar_t[]){cell->glyph, cell->accent, 0}, attributes,
                         pair_for(style, is_block(cell->glyph)), NULL) == OK)
                mvadd_wch(y, x, &character);
        }
    }
    update_screen();
}

void terminal_show_progress(const char *text) {
    attrset(A_REVERSE);
    mvprintw(LINES - 1, 0, "%-*.*s", COLS, COLS, text);
    attrset(A_NORMAL);
    update_screen();
}

static TerminalEvent mouse_event(void) {
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return (TerminalEvent){.kind = EVENT_NONE};
    if (mouse.bstate & BUTTON1_PRESSED)
        return (TerminalEvent){.kind = EVENT_CLICK, .x = mouse.x, .y = mouse.y};
    if (mouse.bstate & BUTTON4_PRESSED)
        return (TerminalEvent){.kind = EVENT_KEY, .key = PRESS_WHEEL_UP};
#ifdef BUTTON5_PRESSED
    if (mouse.bstate & BUTTON5_PRESSED)
        return (TerminalEvent){.kind = EVENT_KEY, .key = PRESS_WHEEL_DOWN};
#endif
    return (TerminalEvent){.kind = EVENT_NONE};
}

static TerminalEvent translate(wint_t code, bool is_function_key) {
    /* Shift with an arrow does what the keys that scroll do. */
    static const int keys[][2] = {
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_ENTER, PRESS_ENTER},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_SLEFT, '<'},
        {KEY_SRIGHT, '>'},
        {KEY_SR, 'K'},
        {KEY_SF, 'J'},
    };
    if (!is_function_key)
        return (TerminalEvent){.kind = EVENT_KEY,
                               .key = code == '\b'   ? PRESS_BACKSPACE
                                      : code == '\r' ? PRESS_ENTER
                                                     : (int)code};
    if (code == KEY_RESIZE)
        return (TerminalEvent){.kind = EVENT_RESIZE};
    if (code == KEY_MOUSE)
        return mouse_event();
    for (size_t i = 0; i < COUNT(keys); i++)
        if ((wint_t)keys[i][0] == code)
            return (TerminalEvent){.kind = EVENT_KEY, .key = keys[i][1]};
    return (TerminalEvent){.kind = EVENT_KEY, .key = PRESS_OTHER};
}

/* Reads the rest of an escape sequence that terminfo does not list. Otherwise the sequence's
 * characters would act as keys. */
static TerminalEvent finish_escape(void) {
    static const struct {
        const char *tail;
        int key;
    } common[] = {
        {"[H", PRESS_HOME},  {"OH", PRESS_HOME}, {"[1~", PRESS_HOME},    {"[F", PRESS_END},
        {"OF", PRESS_END},   {"[4~", PRESS_END}, {"[A", PRESS_UP},       {"[B", PRESS_DOWN},
        {"[C", PRESS_RIGHT}, {"[D", PRESS_LEFT}, {"[5~", PRESS_PAGE_UP}, {"[6~", PRESS_PAGE_DOWN},
    };
    char tail[32] = "";
    int next = getch();
    if (next != '[' && next != 'O') {
        if (next != ERR)
            ungetch(next);
        return (TerminalEvent){.kind = EVENT_KEY, .key = PRESS_ESCAPE};
    }
    for (size_t length = 0; next != ERR && length + 1 < sizeof tail; next = getch()) {
        tail[length++] = (char)next;
        if (length > 1 && next >= '@')
            break;
    }
    for (size_t i = 0; i < COUNT(common); i++)
        if (strcmp(tail, common[i].tail) == 0)
            return (TerminalEvent){.kind = EVENT_KEY, .key = common[i].key};
    return (TerminalEvent){.kind = EVENT_KEY, .key = PRESS_OTHER};
}

static bool read_event(TerminalEvent *event) {
    wint_t code = 0;
    int kind = get_wch(&code);
    if (kind != ERR)
        *event = kind == OK && code == PRESS_ESCAPE ? finish_escape()
                                                    : translate(code, kind == KEY_CODE_YES);
    return kind != ERR;
}

/* curses cannot tell a terminal that has hung up from a terminal that sends nothing. */
static bool has_hung_up(void) {
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, 0) > 0 && (input.revents & (POLLHUP | POLLERR | POLLNVAL));
}

TerminalEvent terminal_wait(double seconds) {
    /* Signals are blocked until pselect sleeps, so that a signal just before the sleep is not
     * missed. */
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    for (size_t i = 0; i < COUNT(ENDING_SIGNALS); i++)
        sigaddset(&held, ENDING_SIGNALS[i]);
    sigprocmask(SIG_BLOCK, &held, &usual);
    TerminalEvent event = {.kind = EVENT_NONE};
    if (!ending_signal && !read_event(&event) && !has_hung_up()) {
        fd_set input = {0};
        FD_SET(STDIN_FILENO, &input);
        struct timespec limit = {(time_t)seconds,
                                 (long long)((seconds - (double)(time_t)seconds) * 1e9)};
        pselect(STDIN_FILENO + 1, &input, NULL, NULL, seconds < 0 ? NULL : &limit, &usual);
        read_event(&event);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ending_signal || has_hung_up() ? (TerminalEvent){.kind = EVENT_GONE} : event;
}
