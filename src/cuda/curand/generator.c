#include "cuda/curand/generator.h"

#include "base/portable_math.h"

#include <math.h>
#include <stdlib.h>

static int subsequence_count(const Generator *generator) {
    return generator->engine == &PHILOX                                     ? 65536
           : generator->engine == &MRG32K3A && !generator->has_legacy_order ? 81920
                                                                            : 4096;
}

static int turn_length(const Generator *generator, bool is_normal) {
    return generator->engine == &PHILOX ? PHILOX_WORDS : 1 + is_normal;
}

static void start_subsequences(Generator *generator) {
    int count = subsequence_count(generator), length = turn_length(generator, false);
    generator->position = generator->offset / length;
    generator->taken = (int)(generator->offset % length);
    generator->engine->start(generator->subsequences, count, generator->seed,
                             generator->position / count * length);
    for (uint64_t i = 0; i < generator->position % count * length; i++)
        generator->engine->draw(&generator->subsequences[i / length]);
}

bool generator_start(Generator *generator) {
    if (generator->subsequences || generator->directions)
        return true;
    if (generator->engine) {
        generator->subsequences = calloc(subsequence_count(generator), sizeof(Subsequence));
        if (generator->subsequences)
            start_subsequences(generator);
        return generator->subsequences;
    }
    generator->position = generator->offset;
    generator->directions = calloc(generator->dimensions, sizeof(SobolDirections));
    if (generator->directions)
        sobol_find_directions(generator->directions, generator->dimensions);
    return generator->directions;
}

void generator_stop(Generator *generator) {
    free(generator->subsequences);
    free(generator->directions);
    generator->subsequences = NULL;
    generator->directions = NULL;
}

size_t generator_count_unit(const Generator *generator, Distribution distribution) {
    return generator->engine ? 1 + (distribution.kind >= RANDOM_NORMAL) : generator->dimensions;
}

/* These give numbers above 0 and up to 1. */
static float float_from_bits(uint32_t bits) {
    return (float)bits * 0x1p-32F + 0x1p-33F;
}

static double double_from_32_bits(uint32_t bits) {
    return (bits + 1.0) * 0x1p-32;
}

static double double_from_53_bits(uint64_t bits) {
    return (double)bits * 0x1p-53 + 0x1p-54;
}

static double draw_uniform(const RandomEngine *engine, Subsequence *subsequence, Type type) {
    uint32_t first = engine->draw(subsequence);
    if (engine == &MRG32K3A)
        return type == F32 ? (float)(first / (double)MRG_MODULUS) : first / (double)MRG_MODULUS;
    return type == F32 ? float_from_bits(first)
                       : double_from_53_bits(first ^ (uint64_t)engine->draw(subsequence) << 21);
}

/* Draws the numbers of one turn. Normal numbers come from the Box-Muller transform. */
static void draw_turn(const RandomEngine *engine, Subsequence *subsequence,
                      Distribution distribution, double *numbers, int length) {
    /* It stretches the numbers of MRG32k3a to 32 bits. */
    const double mrg_scale = 1.000000048662;
    for (int i = 0; i < length; i++) {
        if (distribution.kind == RANDOM_BITS) {
            numbers[i] = engine->draw(subsequence) * (engine == &MRG32K3A ? mrg_scale : 1);
        } else if (distribution.kind == RANDOM_UNIFORM) {
            numbers[i] = draw_uniform(engine, subsequence, distribution.type);
        } else {
            double radius = sqrt(
                       -2 * portable_log(draw_uniform(engine, subsequence, distribution.type))),
                   angle = 2 * M_PI * draw_uniform(engine, subsequence, distribution.type);
            numbers[i] = radius * portable_sin(angle);
            numbers[++i] = radius * portable_cos(angle);
        }
    }
}

static void store(Distribution distribution, void *output, size_t index, double number) {
    if (distribution.kind >= RANDOM_NORMAL)
        number = distribution.mean + distribution.deviation * number;
    if (distribution.kind == RANDOM_LOG_NORMAL)
        number = portable_exp(number);
    if (distribution.type == F64)
        ((double *)output)[index] = number;
    else if (distribution.type == F32)
        ((float *)output)[index] = (float)number;
    else
        ((uint32_t *)output)[index] = (uint32_t)number;
}

/* A turn that a call leaves unfinished is drawn again by the next call. */
static void fill_pseudorandom(Generator *generator, Distribution distribution, void *output,
                              size_t count) {
    int length = turn_length(generator, distribution.kind >= RANDOM_NORMAL),
        subsequences = subsequence_count(generator);
    for (size_t done = 0; done < count;) {
        Subsequence *kept = &generator->subsequences[generator->position % subsequences],
                    subsequence = *kept;
        double numbers[PHILOX_WORDS];
        draw_turn(generator->engine, &subsequence, distribution, numbers, length);
        while (generator->taken < length && done < count)
            store(distribution, output, done++, numbers[generator->taken++]);
        if (generator->taken == length) {
            *kept = subsequence;
            generator->position++;
            generator->taken = 0;
        }
    }
}

/* The share of the normal distribution that lies beyond z, over its density there. Near the middle
 * a series gives the share from 0 to z, and further out Laplace's continued fraction converges. */
static double mills_ratio(double z, double density) {
    double sum = 0;
    if (z < 2.5) {
        double term = z;
        for (int n = 3; sum + term != sum; n += 2) {
            sum += term;
            term *= z * z / n;
        }
        return 0.5 / density - sum;
    }
    for (int n = 80; n > 0; n--)
        sum = n / (z + sum);
    return 1 / (z + sum);
}

/* The point below which the normal distribution has the given share, of at most a half. Newton's
 * method works on the logarithm, which is concave, and so it converges from the start. */
static double normal_quantile(double share) {
    enum { STEPS = 6 };
    double x = -sqrt(-2 * portable_log(2 * share));
    for (int i = 0; i < STEPS; i++) {
        double density = portable_exp(-x * x / 2) / sqrt(2 * M_PI), tail = mills_ratio(-x, density);
        x -= portable_log(tail * density / share) * tail;
    }
    return x;
}

static double from_coordinate(const Generator *generator, Distribution distribution,
                              uint64_t coordinate) {
    bool has_53_bits = generator->has_64_bits && distribution.type == F64;
    if (distribution.kind == RANDOM_BITS)
        return (double)(coordinate >> 32);
    if (distribution.kind == RANDOM_UNIFORM)
        return has_53_bits                ? double_from_53_bits(coordinate >> 11)
               : distribution.type == F64 ? double_from_32_bits(coordinate >> 32)
                                          : float_from_bits(coordinate >> 32);
    bool is_upper = coordinate >> 63;
    uint64_t tail = is_upper ? ~coordinate : coordinate;
    double x = normal_quantile(has_53_bits ? double_from_53_bits(tail >> 11)
                                           : ((double)(tail >> 32) + 0.5) * 0x1p-32);
    return is_upper ? -x : x;
}

static void fill_quasirandom(Generator *generator, Distribution distribution, void *output,
                             size_t count) {
    size_t points = count / generator->dimensions;
    for (size_t i = 0; i < count; i++) {
        uint64_t coordinate =
            sobol_coordinate(generator->directions[i / points], generator->position + i % points);
        if (distribution.type == U64)
            ((uint64_t *)output)[i] = coordinate;
        else
            store(distribution, output, i, from_coordinate(generator, distribution, coordinate));
    }
    generator->position += points;
}

void generator_fill(Generator *generator, Distribution distribution, void *output, size_t count) {
    (generator->engine ? fill_pseudorandom : fill_quasirandom)(generator, distribution, output,
                                                               count);
}
