/* The codes of keys. The terminal produces them, and the key bindings and panels read them. */
#pragma once

/* A key is a Unicode character or one of these codes. 0x110000 is the first number past Unicode. */
enum {
    PRESS_ENTER = '\n',
    PRESS_TAB = '\t',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_LEFT = 0x110000,
    PRESS_RIGHT,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_BACK_TAB,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_OTHER,
};
