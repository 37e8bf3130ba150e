/* The one module that knows curses. It leaves the terminal as it found it. */
#pragma once

#include "ui/canvas/canvas.h"

typedef struct {
    enum { EVENT_NONE, EVENT_KEY, EVENT_CLICK, EVENT_RESIZE, EVENT_GONE } kind;
    int key, x, y;
} TerminalEvent;

/* Why the visualizer cannot run here, or null. */
const char *terminal_open(void);
void terminal_close(void);
/* Dies by the signal that ended the event loop, if one did. */
void terminal_obey_signal(void);
bool terminal_has_color(void);
void terminal_size(int *width, int *height);
/* Sends only what differs from the last screen. */
void terminal_show(const Canvas *canvas);
void terminal_show_progress(const char *text);
/* Sleeps until something happens, or for that long unless it is negative. */
TerminalEvent terminal_wait(double seconds);
