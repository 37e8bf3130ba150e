/* Sets of up to 64 lanes or warps, and other small arithmetic. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* For code that must fold into its caller's constants and instruction set. */
#define INLINE static inline __attribute__((always_inline))

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Compiles a function twice; the loader picks the copy that suits the processor. clang can ask for
 * only one feature, so a loop of multiply-adds has a mark of its own. */
#ifndef HAVE_TARGET_CLONES
#define VECTORIZED
#define VECTORIZED_FMA
#elif defined __clang__
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#define VECTORIZED_FMA __attribute__((target_clones("fma", "default")))
#else
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#define VECTORIZED_FMA VECTORIZED
#endif

enum { CACHE_LINE = 64 }; /* of the host, in bytes */

/* A mask with one bit for each lane or warp. */
typedef uint64_t Bitmask;

INLINE Bitmask bit(int index) {
    return (Bitmask)1 << index;
}
INLINE Bitmask first_bits(int count) {
    return count >= 64 ? ~(Bitmask)0 : bit(count) - 1;
}
INLINE bool has_bit(Bitmask set, int index) {
    return (set >> index) & 1;
}
INLINE int count_bits(Bitmask set) {
    return __builtin_popcountll(set);
}

/* lowest_bit and highest_bit need a set that is not empty. */
INLINE int lowest_bit(Bitmask set) {
    return __builtin_ctzll(set);
}
INLINE int highest_bit(Bitmask set) {
    return 63 - __builtin_clzll(set);
}

INLINE bool take_lowest_bit(Bitmask *set, int *index) {
    if (*set == 0)
        return false;
    *index = lowest_bit(*set);
    *set &= *set - 1;
    return true;
}

/* Loops over the members of a set, lowest first. `break` leaves the loop. */
#define EACH_BIT(index, set)                                                                       \
    for (Bitmask index##_left = (set), index##_once = 1; index##_once; index##_once = 0)           \
        for (int(index) = 0; take_lowest_bit(&index##_left, &(index));)

INLINE int64_t divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}
INLINE int64_t round_up(int64_t value, int64_t unit) {
    return divide_up(value, unit) * unit;
}
INLINE double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

#define GOLDEN_RATIO_64 UINT64_C(0x9e3779b97f4a7c15)

INLINE uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * GOLDEN_RATIO_64;
    return hash ^ (hash >> 29);
}
