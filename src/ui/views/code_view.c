/* The code view: the kernel's CUDA source or its instructions, with each line's stalls and figures,
 * the warps that are at each line, and the variables or the registers of the selected warp. */
#include "ui/state/pane.h"
#include "ui/widgets/code_listing.h"
#include "ui/widgets/code_notes.h"
#include "ui/widgets/run_chart.h"
#include "ui/widgets/variable_list.h"
#include "ui/widgets/warp_details.h"

/* The variables get the rows that the code leaves, or else up to half of all. */
static void draw_with_variables(const Scene *scene, Rect area, int wanted) {
    int rows = MIN(wanted, MAX(area.height - code_listing_height(scene), area.height / 2));
    rect_cut_top(&area, code_listing_draw(scene, rect_top(area, area.height - rows)));
    rect_cut_top(&area, area.height > rows);
    variable_list_draw(scene, area);
}

static void draw_code_view(const Scene *scene, Rect area) {
    enum { DETAIL_ROWS = 5, MOST_DETAIL_ROWS = 12, ROWS_FOR_RUN_CHART = RUN_CHART_ROWS + 2 };
    area = rect_inset(area, 1, 0);
    int for_variables = variable_list_height(scene, area.width);
    if (for_variables && scene->shows_source) {
        draw_with_variables(scene, area, for_variables);
        return;
    }
    /* Registers belong to instructions, so they do not show under CUDA lines alone. */
    int spare = area.height - code_listing_height(scene) - 1,
        most = MIN(scene->kernel->registers.count + 3, MOST_DETAIL_ROWS),
        for_details = MIN(MAX(spare / 2, MAX(DETAIL_ROWS, area.height / 4)), most);
    if (!scene->shows_panels || scene->shows_source || area.height < 3 * DETAIL_ROWS)
        for_details = 0;
    rect_cut_top(&area, code_listing_draw(scene, rect_top(area, area.height - for_details)));
    rect_cut_top(&area, area.height > for_details);
    warp_details_draw(scene, rect_cut_top(&area, for_details ? most + 1 : 0));
    if (scene->shows_panels && !scene->hides_totals && area.height >= ROWS_FOR_RUN_CHART)
        run_chart_draw(scene,
                       rect_cut_bottom(&area, MAX(ROWS_FOR_RUN_CHART, area.height - DETAIL_ROWS)));
}

static Phrase code_view_sentence(const Scene *scene) {
    return sim_outcome(scene->sim) == OUTCOME_FINISHED && !scene->hides_totals
               ? code_notes_diagnosis(scene)
               : (Phrase){""};
}

const Pane CODE_VIEW = {
    .key = '3', .draw = draw_code_view, .sentence = code_view_sentence, .scroll = CMD_SCROLL_CODE};
