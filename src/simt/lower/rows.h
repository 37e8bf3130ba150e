/* How the values of a warp lie in the host's memory, so that a loop over its lanes vectorizes. */
#pragma once

#include "isa/types.h"

/* One 32-bit value for each of 32 lanes. A 64-bit value takes two rows, and a warp of more than 32
 * lanes has a second half with rows of its own. */
enum { ROW_LANES = 32 };
typedef struct {
    _Alignas(64) uint32_t lane[ROW_LANES];
} Row;

/* As many lanes as one of the host's vectors holds. memcpy would move them in halves, and a load of
 * the whole vector that follows would then stall. */
enum { GROUP_LANES = 8 };
typedef uint32_t LaneGroup __attribute__((vector_size(4 * GROUP_LANES), aligned(1), may_alias));

typedef enum { BANK_REGISTERS, BANK_CONSTANTS, BANK_THREAD, BANK_BLOCK, BANK_COUNT } Bank;

/* A row's offset in bytes, with its bank in the lowest bits. */
typedef uint32_t RowRef;
typedef struct {
    RowRef low, high;
} Storage;

/* The first constant. */
enum { ZERO_ROW = BANK_CONSTANTS };

INLINE RowRef row_ref(Bank bank, int row) {
    return (RowRef)row * (RowRef)sizeof(Row) + bank;
}

/* Where one half of one warp finds its rows. */
typedef struct {
    Row *banks[BANK_COUNT];
} Frame;

INLINE Row *row_at(const Frame *frame, RowRef ref) {
    return (Row *)((char *)frame->banks[ref % BANK_COUNT] + (ref & -(RowRef)BANK_COUNT));
}

INLINE uint64_t read_lane(const Frame *frame, Storage storage, int lane) {
    return row_at(frame, storage.low)->lane[lane] |
           (uint64_t)row_at(frame, storage.high)->lane[lane] << 32;
}

/* The high row of a narrow register is the constant zero. */
INLINE bool is_wide(Storage storage) {
    return storage.high % BANK_COUNT == BANK_REGISTERS;
}

INLINE void write_lane(const Frame *frame, Storage storage, int lane, uint64_t value) {
    row_at(frame, storage.low)->lane[lane] = (uint32_t)value;
    if (is_wide(storage))
        row_at(frame, storage.high)->lane[lane] = (uint32_t)(value >> 32);
}

/* Before a loop whose result may share a row with a source, but never a lane with another lane. */
#ifdef __clang__
/* It is only a hint: a loop with a sanitizer's checks in it cannot be vectorized. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (LaneGroup){__VA_ARGS__})
#define INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

/* A table, because a shift by the lane's number does not vectorize everywhere. */
#define BITS_4(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const uint32_t LANE_BIT[ROW_LANES] = {BITS_4(0),  BITS_4(4),  BITS_4(8),  BITS_4(12),
                                             BITS_4(16), BITS_4(20), BITS_4(24), BITS_4(28)};

INLINE uint32_t choose_lane(uint32_t lanes, int lane, uint32_t if_member, uint32_t otherwise) {
    if (__builtin_constant_p(lanes) && lanes == UINT32_MAX)
        return if_member;
    uint32_t member = -(uint32_t)((lanes & LANE_BIT[lane]) != 0);
    return (if_member & member) | (otherwise & ~member);
}

INLINE void write_row(Row *restrict to, const Row *restrict from, uint32_t lanes) {
    if (lanes == UINT32_MAX) {
#pragma GCC unroll 32
        for (int lane = 0; lane < ROW_LANES; lane++)
            to->lane[lane] = from->lane[lane];
    } else {
        for (int lane = 0; lane < ROW_LANES; lane++)
            to->lane[lane] = choose_lane(lanes, lane, from->lane[lane], to->lane[lane]);
    }
}

INLINE uint32_t half_of(Set lanes, int half) {
    return (uint32_t)(half ? lanes >> ROW_LANES : lanes);
}
