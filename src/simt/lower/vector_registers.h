/* How the values of a warp lie in the host's memory, so that a loop over its lanes vectorizes. */
#pragma once

#include "isa/types.h"

/* One 32-bit value for each of 32 lanes. A 64-bit value takes two rows, and a warp of more than 32
 * lanes has a second half with rows of its own. */
enum { VREG_LANES = 32 };
typedef struct {
    _Alignas(64) uint32_t lane[VREG_LANES];
} VectorRegister;

/* As many lanes as one of the host's vectors holds. memcpy would move them in halves, and a load of
 * the whole vector that follows would then stall. */
enum { GROUP_LANES = 8 };
typedef uint32_t LaneGroup __attribute__((vector_size(4 * GROUP_LANES), aligned(1), may_alias));

typedef enum { RF_GENERAL, RF_CONSTANTS, RF_THREAD, RF_BLOCK, RF_COUNT } RegisterFileKind;

/* A row's offset in bytes, with its bank in the lowest bits. */
typedef uint32_t VregRef;
typedef struct {
    VregRef low, high;
} VregPair;

/* The first constant. */
enum { ZERO_VREG = RF_CONSTANTS };

INLINE VregRef vreg_ref(RegisterFileKind file, int vreg) {
    return (VregRef)vreg * (VregRef)sizeof(VectorRegister) + file;
}

/* Where one half of one warp finds its rows. */
typedef struct {
    VectorRegister *base[RF_COUNT];
} RegisterFiles;

INLINE VectorRegister *vreg_at(const RegisterFiles *files, VregRef ref) {
    return (VectorRegister *)((char *)files->base[ref % RF_COUNT] + (ref & -(VregRef)RF_COUNT));
}

INLINE uint64_t vreg_read_lane(const RegisterFiles *files, VregPair storage, int lane) {
    return vreg_at(files, storage.low)->lane[lane] |
           (uint64_t)vreg_at(files, storage.high)->lane[lane] << 32;
}

/* The high row of a narrow register is the constant zero. */
INLINE bool vreg_is_wide(VregPair storage) {
    return storage.high % RF_COUNT == RF_GENERAL;
}

INLINE void vreg_write_lane(const RegisterFiles *files, VregPair storage, int lane,
                            uint64_t value) {
    vreg_at(files, storage.low)->lane[lane] = (uint32_t)value;
    if (vreg_is_wide(storage))
        vreg_at(files, storage.high)->lane[lane] = (uint32_t)(value >> 32);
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
static const uint32_t LANE_BIT[VREG_LANES] = {BITS_4(0),  BITS_4(4),  BITS_4(8),  BITS_4(12),
                                              BITS_4(16), BITS_4(20), BITS_4(24), BITS_4(28)};

INLINE uint32_t choose_lane(uint32_t lanes, int lane, uint32_t if_member, uint32_t otherwise) {
    if (__builtin_constant_p(lanes) && lanes == UINT32_MAX)
        return if_member;
    uint32_t member = -(uint32_t)((lanes & LANE_BIT[lane]) != 0);
    return (if_member & member) | (otherwise & ~member);
}

INLINE void vreg_write(VectorRegister *restrict to, const VectorRegister *restrict from,
                       uint32_t lanes) {
    if (lanes == UINT32_MAX) {
#pragma GCC unroll 32
        for (int lane = 0; lane < VREG_LANES; lane++)
            to->lane[lane] = from->lane[lane];
    } else {
        for (int lane = 0; lane < VREG_LANES; lane++)
            to->lane[lane] = choose_lane(lanes, lane, from->lane[lane], to->lane[lane]);
    }
}

INLINE uint32_t slice_lanes(Set lanes, int slice) {
    return (uint32_t)(slice ? lanes >> VREG_LANES : lanes);
}
