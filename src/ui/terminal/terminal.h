/* Shows canvases on the terminal, and reads keys and clicks. This is the only module that uses
 * curses, and it leaves the terminal as it found it. */
#pragma once

#include "ui/canvas/canvas.h"

/* EVENT_GONE means that the terminal has hung up, or that a signal asks the program to end. */
typedef struct {
    enum { EVENT_NONE, EVENT_KEY, EVENT_CLICK, EVENT_RESIZE, EVENT_GONE } kind;
    int key, x, y;
} TerminalEvent;

/* Returns null on success, or else the reason why the visualizer cannot run here. */
const char *terminal_open(void);
void terminal_close(void);
/* If a signal ended the event loop, raises that signal again so that the process dies by it. */
void terminal_obey_signal(void);
bool terminal_has_color(void);
void terminal_size(int *width, int *height);
/* Sends only the cells that differ from the last frame. */
void terminal_show(const Canvas *canvas);
void terminal_show_progress(const char *text);
/* Sleeps until an event arrives, but for at most `seconds` unless that is negative. */
TerminalEvent terminal_wait(double seconds);
