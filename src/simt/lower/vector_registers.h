/* How a warp's registers lie in the host's memory, so that a loop over the lanes vectorizes. */
#pragma once

#include "isa/types.h"

/* A vector register (vreg) holds one 32-bit value for each of 32 lanes. A 64-bit value takes two
 * vector registers. A warp of more than 32 lanes is cut into two slices of 32, each with its own
 * vector registers. */
enum { VREG_LANES = 32 };
typedef struct {
    _Alignas(64) uint32_t lane[VREG_LANES];
} VectorRegister;

/* A lane group is as many lanes as one SIMD register of the host holds. memcpy would move a group
 * in halves, and the next load of the whole group would then stall. */
enum { GROUP_LANES = 8 };
typedef uint32_t LaneGroup __attribute__((vector_size(4 * GROUP_LANES), aligned(1), may_alias));

/* The register files that an operand can lie in: the warp's general registers, the constants of the
 * launch, and the special registers that depend on the thread or on the block. */
typedef enum { RF_GENERAL, RF_CONSTANTS, RF_THREAD, RF_BLOCK, RF_COUNT } RegisterFileKind;

/* A vector register's offset in bytes within its file, with the RegisterFileKind in the lowest
 * bits. */
typedef uint32_t VregRef;
typedef struct {
    /* The vector registers that hold the lower and the upper 32 bits of an operand. */
    VregRef low, high;
} VregPair;

/* The first constant vector register always holds zeros. */
enum { ZERO_VREG = RF_CONSTANTS };

INLINE VregRef vreg_ref(RegisterFileKind file, int vreg) {
    return (VregRef)vreg * (VregRef)sizeof(VectorRegister) + file;
}

/* Where one slice of one warp finds each register file. */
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

/* Whether a register has 64 bits. The upper half of a narrower register is ZERO_VREG. */
INLINE bool vreg_is_wide(VregPair storage) {
    return storage.high % RF_COUNT == RF_GENERAL;
}

INLINE void vreg_write_lane(const RegisterFiles *files, VregPair storage, int lane,
                            uint64_t value) {
    vreg_at(files, storage.low)->lane[lane] = (uint32_t)value;
    if (vreg_is_wide(storage))
        vreg_at(files, storage.high)->lane[lane] = (uint32_t)(value >> 32);
}

/* INDEPENDENT_LANES goes before a loop over the lanes, and tells the compiler that no lane depends
 * on another, even if the result is in the same vector register as a source. */
#ifdef __clang__
/* The pragma is only a hint: a loop with a sanitizer's checks in it cannot be vectorized. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#define INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

#define EACH_LANE(lane) INDEPENDENT_LANES for (int(lane) = 0; (lane) < VREG_LANES; (lane)++)

/* The bit of each lane is in a table, because a shift by the lane's number does not vectorize on
 * every host. */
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

/* Returns the 32 bits of a lane mask that belong to one slice. */
INLINE uint32_t slice_lanes(Bitmask lanes, int slice) {
    return (uint32_t)(slice ? lanes >> VREG_LANES : lanes);
}
