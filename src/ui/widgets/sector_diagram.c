#include "ui/widgets/sector_diagram.h"

#include "report/summary.h"
#include "ui/widgets/access_segments.h"
#include "ui/widgets/explain.h"

static Phrase lane_range(Bitmask lanes) {
    int low = lowest_bit(lanes), high = highest_bit(lanes), count = count_bits(lanes);
    return count == 1                ? phrase("%d", low)
           : count == high - low + 1 ? phrase("%d-%d", low, high)
                                     : phrase("%d…%d", low, high);
}

static Phrase served_text(const Scene *scene, const MemoryResponse *response, bool is_store) {
    Phrase text = {""};
    if (!scene->gpu->l1.bytes && !scene->gpu->l2.bytes)
        return text;
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (response->served[level])
            phrase_add(&text, "%s %d %s %s", *text.text ? "," : " Served:", response->served[level],
                       is_store ? "to" : "from",
                       explain_level_name(scene->gpu, (MemoryLevel)level));
    if (response->merged)
        phrase_add(&text, " (%d already on the way)", response->merged);
    if (*text.text)
        phrase_add(&text, ".");
    return text;
}

Phrase sector_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note,
                           const char *verb) {
    const Access *access = &note->access;
    const MemoryResponse *response = &note->response;
    uint32_t size = (uint32_t)scene->gpu->memory.sector;
    AccessSegments sectors = {0}, bytes_used = {0};
    access_segments_find(&sectors, access, access->space != SPACE_LOCAL ? access->lanes : 0, size);
    access_segments_find(&bytes_used, access, access->lanes, (uint32_t)access->bytes);
    int across = MAX(1, (area->width - 6) / (SECTOR_CELLS + 1)),
        shown = MIN(sectors.count, across * (area->height / 2));
    for (int first = 0; first < shown; first += across) {
        Pen cells = pen_next(scene->canvas, area), names = pen_next(scene->canvas, area);
        pen_print(&cells, ROLE_MUTED, "bytes ");
        pen_print(&names, ROLE_MUTED, "lanes ");
        for (const AccessSegment *sector = sectors.items + first;
             sector < sectors.items + MIN(shown, first + across); sector++) {
            for (int cell = 0; cell < SECTOR_CELLS; cell++)
                pen_mark(&cells, has_bit(sector->used, cell) ? ROLE_LANE_ACTIVE : ROLE_LANE_NEXT,
                         1);
            cells.x++;
            pen_print(&names, ROLE_TEXT, "%s", lane_range(sector->lanes).text);
            names.x = cells.x;
        }
    }
    int64_t used = (int64_t)access->bytes *
                   (access->space != SPACE_LOCAL ? bytes_used.count : count_bits(access->lanes)),
            moved = (int64_t)response->sectors * size;
    Phrase text = phrase("This %s uses %s and moves %s, in %s: %d%% used.", verb,
                         phrase_count(used, "byte").text, phrase_number(moved).text,
                         phrase_count(response->sectors, "sector").text,
                         percent(ratio((double)used, (double)moved)));
    if (response->sharers > 1)
        text = phrase("Updates of one address take turns. This %s has up to %s on one address, and "
                      "queues for %s.",
                      verb, phrase_count(response->sharers, "lane").text,
                      phrase_count(response->queued, "cycle").text);
    else if (response->queued)
        text = phrase("Each lane of this %s has its own address, but it queues for %s behind "
                      "earlier updates.",
                      verb, phrase_count(response->queued, "cycle").text);
    if (shown < sectors.count)
        phrase_add(&text, " %d are off screen.", response->sectors - shown);
    if (response->passes > 1)
        phrase_add(&text, " It takes %d passes.", response->passes);
    phrase_add(&text, "%s", served_text(scene, response, !access->loads).text);
    return text;
}
