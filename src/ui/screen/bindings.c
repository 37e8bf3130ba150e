#include "ui/screen/bindings.h"

#include "ui/screen/panes.h"

/* The key that opens a view or a panel is in PANES; here it has only its line of help. */
const KeyBinding BINDINGS[] = {
    {{{0}, {' '}}, CMD_PLAY, "space", "play or pause"},
    {{{'-', '_'}, {'+', '='}}, CMD_CHANGE_SPEED, "- +", "slower, faster"},
    {{{PRESS_LEFT, 'h'}, {PRESS_RIGHT, 'l'}}, CMD_STEP_CYCLE, "← → h l", "one cycle back, forward"},
    {{{PRESS_HOME}, {PRESS_END}}, CMD_JUMP, "Home End", "to cycle 0, to the end"},
    {{{0}, {'g'}}, CMD_ASK_CYCLE, "g", "go to a cycle"},
    {{{'N'}, {'n'}}, CMD_FIND_CHANGE, "N n", "the warp's last, next state"},
    {{{'S'}, {'s'}}, CMD_SKIP_IDLE, "S s", "the SM's last, next issue"},
    {{{'X'}, {'x'}}, CMD_NEXT_HAZARD, "X x", "the last, next hazard"},
    {{{0}, {'w'}}, CMD_BACK_TO_CAUSE, "w", "back to what it waits for"},
    {{{0}, {'B'}}, CMD_REPEAT_BREAKPOINT, "b B", "run to a breakpoint; again"},
    {{{PRESS_PAGE_UP}, {PRESS_PAGE_DOWN}}, CMD_STEP_LECTURE, "PgUp PgDn", "the lecture's steps"},
    {{{PRESS_UP, 'k'}, {PRESS_DOWN, 'j'}}, CMD_SELECT_WARP, "↑ ↓ k j", "select a warp"},
    {{{'['}, {']'}}, CMD_SELECT_SM, "[ ]", "select an SM"},
    {{{'K', PRESS_WHEEL_UP}, {'J', PRESS_WHEEL_DOWN}}, CMD_SCROLL, "K J wheel", "scroll"},
    {{{'<'}, {'>'}}, CMD_SCROLL_LANES, "< >", "other lanes or elements"},
    {{{0}}, CMD_OPEN_PANE, VIEW_KEYS, "choose a view"},
    {{{PRESS_BACK_TAB}, {PRESS_TAB}}, CMD_NEXT_VIEW, "Tab", "the next view"},
    {{{'Z'}, {'z'}}, CMD_ZOOM, "Z z", "zoom the timeline in, out"},
    {{{0}, {'f'}}, CMD_FIT, "f", "fit the whole run"},
    {{{0}, {'i'}}, CMD_OPEN_LINES, "i", "instructions under the CUDA"},
    {{{'A'}, {'a'}}, CMD_NEXT_ARRAY, "A a", "last, next array"},
    {{{0}, {'W'}}, CMD_ASK_COLUMNS, "W", "the width of its rows"},
    {{{0}, {'e'}}, CMD_ASK_ELEMENT, "e", "go to an element"},
    {{{0}}, CMD_OPEN_PANE, "p", "what printf has printed"},
    {{{0}}, CMD_OPEN_PANE, "o", "knobs: latency, threads…"},
    {{{0}, {':'}}, CMD_ASK_SETTING, ":", "type section.key=value"},
    {{{0}, {'u'}}, CMD_UNDO_KNOBS, "u", "undo all knobs"},
    {{{'V'}, {'v'}}, CMD_NEXT_VARIANT, "V v", "last, next variant"},
    {{{0}, {'c'}}, CMD_COMPARE, "c", "compare two runs"},
    {{{0}, {'r'}}, CMD_RELOAD, "r", "reload, or compile again"},
    {{{0}}, CMD_OPEN_PANE, "L", "the lessons or launches"},
    {{{0}, {'t'}}, CMD_NEXT_THEME, "t", "the next theme"},
    {{{0}}, CMD_OPEN_PANE, "?", "this help"},
    {{{0}, {'q'}}, CMD_QUIT, "q", "quit"},
};

const int BINDING_COUNT = COUNT(BINDINGS);

UiCommand bindings_command(int key) {
    for (int pane = 0; pane < PANE_COUNT; pane++)
        if (PANES[pane].key == key)
            return (UiCommand){CMD_OPEN_PANE, pane};
    for (const KeyBinding *binding = BINDINGS; key && binding < BINDINGS + BINDING_COUNT; binding++)
        for (int side = 0; side < 2; side++)
            for (size_t i = 0; i < COUNT(binding->keys[side]); i++)
                if (binding->keys[side][i] == key)
                    return (UiCommand){binding->command, 2 * side - 1};
    return (UiCommand){.kind = CMD_NONE};
}
