#include "ui/app/long_work.h"

#include "host/clock.h"
#include "ui/replay/focus.h"

#define QUIET_SECONDS 0.25
#define PROGRESS_SECONDS 0.05

bool long_work_is_due(LongWork *work) {
    double now = clock_seconds();
    if (now - work->started < QUIET_SECONDS || now - work->shown < PROGRESS_SECONDS)
        return false;
    work->shown = now;
    return true;
}

Phrase long_work_text(double share, Cycle cycle) {
    enum { BAR_WIDTH = 20 };
    if (cycle == NO_CYCLE)
        return phrase(" compiling and running the program   any key stops");
    int filled = (int)(CLAMP(share, 0, 1) * BAR_WIDTH);
    Phrase place = cycle == NO_CLOCK ? phrase("computing blocks")
                                     : phrase("cycle %s", phrase_number(cycle).text);
    return phrase(" [%-*.*s] %3d%%  %s   any key stops", BAR_WIDTH, filled, "####################",
                  (int)(share * 100), place.text);
}
