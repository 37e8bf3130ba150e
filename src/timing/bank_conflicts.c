#include "timing/bank_conflicts.h"

static BankPasses part_passes(const Access *access, Set lanes, int banks, int repeat) {
    /* Each bank's different words form a chain through `words`. */
    uint64_t words[MAX_WORDS];
    int16_t next[MAX_WORDS], first[MAX_LANES], lengths[MAX_LANES] = {0}, repeats[MAX_LANES] = {0};
    int count = 0;
    BankPasses passes = {0};
    bool power_of_two = (banks & (banks - 1)) == 0;
    memset(first, -1, sizeof first);
    EACH_BIT (lane, lanes) {
        uint64_t end = (access->address[lane] + access->bytes + WORD_BYTES - 1) / WORD_BYTES;
        for (uint64_t word = access->address[lane] / WORD_BYTES; word < end; word++) {
            uint64_t bank = power_of_two ? word & (banks - 1) : word % banks;
            int at = first[bank];
            while (at >= 0 && words[at] != word)
                at = next[at];
            if (at >= 0) {
                repeats[bank]++;
                continue;
            }
            words[count] = word;
            next[count] = first[bank];
            first[bank] = (int16_t)count++;
            lengths[bank]++;
            passes.banked = MAX(passes.banked, lengths[bank]);
        }
    }
    passes.least = count > banks ? (int)divide_up(count, banks) : 1;
    passes.updated = passes.banked;
    for (int bank = 0; repeat && bank < banks; bank++)
        passes.updated = MAX(passes.updated, lengths[bank] + repeat * repeats[bank]);
    return passes;
}

BankPasses count_passes(const GpuConfig *gpu, const Access *access, int part, int repeat) {
    int banks = (int)gpu->memory.banks;
    bool uses_fast_path = !repeat && spans_banks_once(access, banks);
    BankPasses most = {0};
    for (int group = 0; group < gpu->warp_size; group += banks) {
        Set in_group = access->lanes & first_bits(banks) << group;
        BankPasses sum = {0};
        for (int first = group; first < MIN(group + banks, MAX_LANES); first += part) {
            Set lanes = in_group & first_bits(part) << first;
            if (!lanes)
                continue;
            BankPasses more =
                uses_fast_path ? (BankPasses){1, 1, 1} : part_passes(access, lanes, banks, repeat);
            sum = (BankPasses){sum.least + more.least, sum.banked + more.banked,
                               sum.updated + more.updated};
        }
        most = (BankPasses){MAX(most.least, sum.least), MAX(most.banked, sum.banked),
                            MAX(most.updated, sum.updated)};
    }
    return most;
}

/* Whether each lane has the address of lane ^ `distance`, where both take part. */
static bool is_paired(const Access *access, int distance) {
    if (access->lowest == access->highest)
        return true;
    EACH_BIT (lane, access->lanes)
        if (has_bit(access->lanes, lane ^ distance) &&
            access->address[lane] != access->address[lane ^ distance])
            return false;
    return true;
}

int bank_phase_lanes(const GpuConfig *gpu, const Access *access) {
    int banks = (int)gpu->memory.banks, words = access->bytes / WORD_BYTES;
    if (!gpu->splits_wide || words <= 1)
        return banks;
    bool merges = !access->stores && (is_paired(access, 1) || is_paired(access, 2));
    return MAX(1, (merges ? 2 * banks : banks) / words);
}

BankPasses count_shared_passes(const GpuConfig *gpu, const Access *access) {
    int words = access->bytes / WORD_BYTES;
    if (access->consecutive && words > 0 && gpu->memory.banks == VREG_LANES &&
        gpu->warp_size % VREG_LANES == 0)
        return (BankPasses){words, words, words};
    return count_passes(gpu, access, bank_phase_lanes(gpu, access),
                        access->loads && access->stores ? (int)gpu->atomics.passes : 0);
}
