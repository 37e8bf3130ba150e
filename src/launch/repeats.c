#include "launch/repeats.h"

#include "base/bytes.h"
#include "gpu/l2_contents.h"
#include "launch/clock_reads.h"

/* Hashing or keeping so many bytes takes a small part of the time that running one warp instruction
 * does. */
enum { HASHED_BYTES_PER_INSTRUCTION = 64, KEPT_BYTES_PER_INSTRUCTION = 48 };
enum { MOST_KEPT_BYTES = 256 << 20 }; /* by all launches together */

static void forget(RepeatedLaunch *repeated) {
    arena_free(&repeated->arena);
    repeated->kept_bytes = 0;
    repeated->values = (KeptValues){0};
    repeated->times = (KeptTimes){0};
}

void repeats_free(Repeats *repeats) {
    for (int i = 0; i < REPEATED_LAUNCHES; i++)
        forget(&repeats->items[i]);
}

static uint64_t key_of(const LaunchRequest *request) {
    const Launch *launch = request->launch;
    uint64_t key = hash_mix(hash_mix(launch->is_cooperative, (uintptr_t)request->series),
                            request->touched != NULL);
    return bytes_hash(key, launch->parameters, launch->kernel->parameter_bytes);
}

/* New arguments take the place of those that have been out of use for longest. */
static RepeatedLaunch *find_or_add(Repeats *repeats, uint64_t key) {
    RepeatedLaunch *found = repeats->items;
    for (RepeatedLaunch *item = found;
         item < repeats->items + REPEATED_LAUNCHES && found->key != key; item++)
        found = item->key == key || item->last_use < found->last_use ? item : found;
    if (found->key != key) {
        forget(found);
        *found = (RepeatedLaunch){.key = key};
    }
    found->last_use = ++repeats->launches;
    return found;
}

/* Lets `repeated` keep so many more bytes, at the cost of the launches that have been out of use
 * for longest. Returns false if it is not long enough for them. */
static bool make_room(Repeats *repeats, RepeatedLaunch *repeated, int64_t bytes) {
    if (bytes / KEPT_BYTES_PER_INSTRUCTION > repeated->instructions ||
        repeated->kept_bytes + bytes > MOST_KEPT_BYTES)
        return false;
    repeated->kept_bytes += bytes;
    for (;;) {
        RepeatedLaunch *oldest = repeated;
        int64_t all = 0;
        for (RepeatedLaunch *item = repeats->items; item < repeats->items + REPEATED_LAUNCHES;
             item++) {
            all += item->kept_bytes;
            oldest = item->kept_bytes && item->last_use < oldest->last_use ? item : oldest;
        }
        if (all <= MOST_KEPT_BYTES)
            return true;
        forget(oldest);
    }
}

/* Returns the hash of memory, or 0 if it is not worth taking now. A loop that changes its data
 * every time is looked at more and more seldom. */
static uint64_t hash_if_due(RepeatedLaunch *repeated, Memory *memory) {
    repeated->credit += repeated->instructions * HASHED_BYTES_PER_INSTRUCTION;
    if (!repeated->instructions || repeated->pause-- > 0)
        return 0;
    uint64_t hash = memory_hash(memory, repeated->credit);
    repeated->misses = hash && hash == repeated->last_memory ? 0 : repeated->misses + 1;
    repeated->pause = repeated->misses / 4;
    repeated->credit = hash ? 0 : repeated->credit;
    repeated->last_memory = hash ? hash : repeated->last_memory;
    return hash;
}

/* Returns 0 if the launch is too short to be worth it. */
static uint64_t hash_l2(const RepeatedLaunch *repeated, const Device *device) {
    return (int64_t)device_l2_bytes(device) / HASHED_BYTES_PER_INSTRUCTION <= repeated->instructions
               ? l2_contents_hash(device)
               : 0;
}

static bool leaves_only_results(Arena *arena, const LaunchRequest *request,
                                const Results *results) {
    const Kernel *kernel = request->launch->kernel;
    return results->totals.outcome == OUTCOME_FINISHED && !results->printed.bytes &&
           !results->printed.lost && !(results->findings && results->findings->list.count) &&
           kernel->heap < 0 && !clock_shows_in_results(arena, kernel);
}

/* Runs a launch on memory with that `hash`, and keeps its values if they are likely to be needed
 * again: this state of memory has come up before, or the launch has left it as it was. */
static Results run_and_keep_values(ErrorContext *errors, Repeats *repeats, RepeatedLaunch *repeated,
                                   LaunchRequest request, uint64_t hash) {
    Memory *memory = &request.device->memory;
    const int64_t *written_counts = memory_written_counts(errors->arena, memory);
    FunctionalRecord found = {0};
    request.found = &found;
    Results results = launch_run(errors, &request);
    if (!leaves_only_results(errors->arena, &request, &results))
        return results;
    MemoryChanges changes = memory_changes_find(errors->arena, memory, written_counts);
    if (repeated->misses && (changes.pages.count || changes.marks.count))
        return results;
    forget(repeated);
    if (make_room(repeats, repeated,
                  memory_changes_bytes(memory, &changes) +
                      found.accesses.trace.count * (int64_t)sizeof(LineUse))) {
        Arena *arena = &repeated->arena;
        repeated->values = (KeptValues){
            .memory = hash,
            .record = {.work = functional_result_copy(arena, &found.work, request.launch),
                       .accesses = launch_accesses_copy(arena, &found.accesses),
                       .changes = memory_changes_copy(arena, memory, &changes)}};
    }
    return results;
}

/* `l2` is the hash from before the launch. */
static void keep_times(Repeats *repeats, RepeatedLaunch *repeated, const Device *device,
                       uint64_t l2, const Results *results) {
    KeptTimes *times = &repeated->times;
    size_t bytes = device_l2_bytes(device);
    times->l2 = 0;
    if (times->l2_after) {
        memcpy(times->l2_after, device->l2_lines, bytes);
    } else if (l2_contents_hash(device) != l2) {
        if (!make_room(repeats, repeated, (int64_t)bytes))
            return;
        times->l2_after = arena_copy(&repeated->arena, device->l2_lines, bytes);
    }
    kept_results_set(&repeated->arena, &times->results, results);
    times->results.results.advice = advice_copy(&repeated->arena, &results->advice);
    times->l2 = l2;
}

static Results skip(Arena *arena, const RepeatedLaunch *repeated, const LaunchRequest *request) {
    const FunctionalRecord *record = &repeated->values.record;
    const KeptTimes *times = &repeated->times;
    Device *device = request->device;
    memory_changes_apply(&device->memory, &record->changes);
    if (times->l2_after)
        memcpy(device->l2_lines, times->l2_after, device_l2_bytes(device));
    if (request->touched)
        *request->touched = touched_bytes_copy(arena, record->accesses.touched);
    Results results = times->results.results;
    results.launch = times->results.is_sass ? request->sass_launch : request->launch;
    results.findings = request->checks_hazards ? &NO_FINDINGS : NULL;
    device->persistent->clock += results.totals.cycles;
    return results;
}

/* Gives a launch whose values are kept its times, which may be kept too. */
static Results run_known(ErrorContext *errors, Repeats *repeats, RepeatedLaunch *repeated,
                         LaunchRequest request) {
    uint64_t l2 = hash_l2(repeated, request.device);
    if (l2 && l2 == repeated->times.l2)
        return skip(errors->arena, repeated, &request);
    request.known = &repeated->values.record;
    Results results = launch_run(errors, &request);
    if (l2)
        keep_times(repeats, repeated, request.device, l2, &results);
    return results;
}

Results repeats_run(ErrorContext *errors, Repeats *repeats, const LaunchRequest *request) {
    RepeatedLaunch *repeated = find_or_add(repeats, key_of(request));
    repeated->arena.on_out_of_memory = errors->arena->on_out_of_memory;
    uint64_t hash = hash_if_due(repeated, &request->device->memory);
    Results results = !hash ? launch_run(errors, request)
                      : hash == repeated->values.memory
                          ? run_known(errors, repeats, repeated, *request)
                          : run_and_keep_values(errors, repeats, repeated, *request, hash);
    repeated->instructions = results.ptx_instructions;
    return results;
}
