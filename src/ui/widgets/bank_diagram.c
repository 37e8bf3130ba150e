#include "ui/widgets/bank_diagram.h"

#include "simt/memory/bank_conflicts.h"
#include "ui/widgets/access_segments.h"

enum { LABEL_WIDTH = 8, BANK_WIDTH = 3 };

/* Assigns each word to a pass, lowest lane first, with one word of a bank in each pass. Returns the
 * bank that needs the most passes, and gives that number in `passes`. */
static int stack_words(AccessSegments *words, uint32_t banks, int *passes) {
    int heights[MAX_LANES] = {0}, worst = 0;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        EACH (AccessSegment, word, *words) {
            if (lowest_bit(word->lanes) != lane)
                continue;
            word->pass = ++heights[word->number % banks];
            if (word->pass > heights[worst])
                worst = (int)(word->number % banks);
        }
    }
    *passes = heights[worst];
    return worst;
}

static const AccessSegment *word_at(const AccessSegments *words, int banks, int bank, int pass) {
    EACH (const AccessSegment, word, *words)
        if ((int)(word->number % (uint32_t)banks) == bank && word->pass == pass)
            return word;
    return NULL;
}

/* Draws the lane that each bank serves in the pass, or for pass 0 the banks' numbers. If a bank has
 * only two columns, a number that would touch its left neighbour is replaced by a square. */
static void put_bank_row(Pen *pen, const AccessSegments *words, int banks, int first, int end,
                         int pass) {
    bool is_tight = (end - first) * BANK_WIDTH > pen_room(pen), follows_number = false;
    for (int bank = first; bank < end; bank++) {
        const AccessSegment *word = pass ? word_at(words, banks, bank, pass) : NULL;
        int number = word ? lowest_bit(word->lanes) : bank;
        bool has_number = (word || !pass) && !(is_tight && follows_number && number >= 10);
        bool is_shared = word && count_bits(word->lanes) > 1;
        pen_print(pen,
                  !word       ? ROLE_MUTED
                  : pass == 1 ? ROLE_LOAD
                              : ROLE_STORE,
                  "%s%s",
                  has_number ? phrase("%2d", number).text
                  : word     ? " ■"
                  : pass     ? " ·"
                             : "  ",
                  is_tight    ? ""
                  : is_shared ? "+"
                              : " ");
        follows_number = has_number;
    }
}

static void draw_bank_band(const Scene *scene, Rect *area, const AccessSegments *words, int first,
                           int end, int passes, int rows) {
    int banks = (int)scene->gpu->memory.banks;
    for (int row = rows; row >= 0; row--) {
        Pen pen = pen_next(scene->canvas, area);
        int pass = row == rows ? passes : row;
        if (rows < passes && row == rows - 1 && row > 0) {
            pen_print(&pen, ROLE_MUTED, "… %s", phrase_count(passes - rows + 1, "more pass").text);
            continue;
        }
        pen_print(&pen, ROLE_MUTED, "%-*s", LABEL_WIDTH,
                  row ? phrase("pass %d", pass).text : "bank");
        put_bank_row(&pen, words, banks, first, end, row ? pass : 0);
    }
}

static Phrase conflict_text(const AccessSegments *words, int banks, int bank, int ways,
                            const char *verb, int passes) {
    const AccessSegment *first = word_at(words, banks, bank, 1),
                        *second = word_at(words, banks, bank, 2);
    if (!first || !second)
        return (Phrase){""};
    Phrase who =
        ways == 2 ? phrase("Lanes %d and %d", lowest_bit(first->lanes), lowest_bit(second->lanes))
                  : phrase("Lanes %d, %d and %s", lowest_bit(first->lanes),
                           lowest_bit(second->lanes), phrase_count(ways - 2, "other").text);
    return phrase("%s want different words of bank %d, so this %s takes %d passes.", who.text, bank,
                  verb, passes);
}

Phrase bank_diagram_draw(const Scene *scene, Rect *area, const AccessNote *note, const char *verb) {
    const Access *access = &note->access;
    const MemoryResponse *response = &note->response;
    int banks = (int)scene->gpu->memory.banks, part = bank_phase_lanes(scene->gpu, access),
        passes = 0, worst = 0;
    AccessSegments words = {0}, others = {0};
    /* Shared memory serves a wide access in phases, each for a group of lanes. The diagram shows
     * the first phase that takes the most passes. */
    for (int first = 0; first < scene->gpu->warp_size; first += part) {
        int ways = 0;
        access_segments_find(&others, access, access->lanes & first_bits(part) << first,
                             WORD_BYTES);
        int bank = stack_words(&others, (uint32_t)banks, &ways);
        if (ways > passes) {
            words = others;
            passes = ways;
            worst = bank;
        }
    }
    int bands = (int)divide_up(banks, MAX(1, (area->width - LABEL_WIDTH) / (BANK_WIDTH - 1))),
        across = (int)divide_up(banks, bands);
    bool all_fit = bands * (passes + 1) <= area->height;
    for (int band = 0; band < bands; band++)
        if (all_fit || band == worst / across)
            draw_bank_band(scene, area, &words, band * across, MIN(banks, (band + 1) * across),
                           passes, MIN(passes, area->height - 1));
    if (response->atomic_passes > response->conflicts)
        return phrase("Lanes that update one word take turns, so this %s takes %d passes.", verb,
                      response->passes);
    if (response->conflicts)
        return conflict_text(&words, banks, worst, passes, verb, response->passes);
    if (response->passes > 1)
        return phrase("Each lane moves %d bytes, so this %s takes %d passes. That is the least "
                      "possible, and no conflict.",
                      access->bytes, verb, response->passes);
    return words.count == 1 && count_bits(access->lanes) > 1
               ? phrase("All lanes want the same word, so one pass serves this %s.", verb)
               : phrase("No two lanes want different words of one bank, so this %s takes 1 pass.",
                        verb);
}
