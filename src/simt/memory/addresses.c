#include "simt/memory/addresses.h"

#include "simt/address_names.h"

#include <inttypes.h>

/* Linux puts a program, its heap and its stack above this address. */
#define HOST_ADDRESSES (UINT64_C(1) << 46)

static Phrase describe_bad_address(const Warp *warp, ResolvedAddress target) {
    StateSpace space = target.region.space;
    if (space == SPACE_PARAM)
        return phrase("byte %" PRId32 " is outside the kernel's %s of parameters",
                      (int32_t)target.address, phrase_count(target.region.size, "byte").text);
    const Allocation *allocation = target.region.allocation;
    if (allocation && allocation->is_heap && allocation_holds(allocation, target.address))
        return phrase("address 0x%" PRIx64 " is in the heap, but past the end of what malloc gave, "
                      "or in what was freed",
                      target.address);
    const Memory *memory = warp->grid->memory;
    for (size_t i = 0; space == SPACE_GLOBAL && i < COUNT(memory->freed); i++)
        if (target.address - memory->freed[i].address < memory->freed[i].size)
            return phrase("address 0x%" PRIx64 " is in an allocation of %s that was freed",
                          target.address,
                          phrase_count((int64_t)memory->freed[i].size, "byte").text);
    int64_t address = space == SPACE_GLOBAL ? CLAMP((int64_t)target.address, -NEVER, NEVER)
                                            : (int32_t)target.address;
    Phrase text = phrase("address 0x%" PRIx64 " is outside every array", address);
    if (space != SPACE_GLOBAL)
        text = phrase("byte %" PRId64 " is outside the %s %s of %s memory", address,
                      space == SPACE_SHARED ? "block's" : "thread's",
                      phrase_count(target.region.size, "byte").text,
                      space == SPACE_SHARED ? "shared" : "local");
    if (space == SPACE_GLOBAL && target.address >= HOST_ADDRESSES &&
        target.address < 2 * HOST_ADDRESSES)
        return phrase("%s; it looks like a pointer to host memory, which a kernel cannot use",
                      text.text);
    const Launch *launch = warp->grid->launch;
    Type type = launch->kernel->code.items[warp->top.pc].modifiers.type;
    ArrayElement nearest = array_element_declared(launch, warp->grid->memory, space, address, type);
    if (nearest.length)
        phrase_add(&text, "; the nearest array is %s, with %s, and this would be %s",
                   nearest.name.text, array_size_text(&nearest).text,
                   array_element_text(&nearest, nearest.offset, 0).text);
    return text;
}

void address_refuse(const Warp *warp, int lane, ResolvedAddress target, int bytes, int alignment,
                    bool stores) {
    if (!region_holds(&target.region, target.address, bytes))
        warp_fault(warp, FAULT_ADDRESS, lane, "%s", describe_bad_address(warp, target).text);
    else if (target.address % alignment)
        warp_fault(warp, FAULT_MISALIGNED, lane,
                   "address 0x%" PRIx64 " is misaligned: it is not a multiple of %d",
                   target.address, alignment);
    else if (stores && target.region.space == SPACE_PARAM)
        warp_fault(warp, FAULT_ADDRESS, lane, "a kernel's parameters cannot be written");
    else
        warp_stop(warp, OUTCOME_LIMIT, lane, warp->top.pc,
                  "another thread has claimed its address");
}

static bool check_element(const Warp *warp, const LoweredOp *op, int lane, uint64_t operand,
                          ResolvedAddress target) {
    if (op->instruction->indexed_symbol < 0 ||
        region_holds(&target.region, target.address, op->access_bytes))
        return true;
    const Symbol *array =
        &warp->grid->launch->kernel->symbols.list.items[op->instruction->indexed_symbol];
    warp_fault(warp, FAULT_ADDRESS, lane, "%s[%" PRId64 "] is outside the array, which has %s",
               demangle_variable(array->declared).text,
               address_element_index(op->instruction, operand),
               phrase_count(array->length, "element").text);
    return false;
}

void access_fill_inactive_lanes(Access *access, int slices) {
    uint64_t lowest = access->lowest;
    EACH_BIT (lane, ~access->lanes & first_bits(slices * VREG_LANES))
        access->address[lane] = lowest;
}

bool access_resolve_each_lane(const Warp *warp, const LoweredOp *op, Bitmask lanes,
                              Access *access) {
    access->lanes = 0;
    access->lowest = UINT64_MAX;
    access->highest = 0;
    access->consecutive = false;
    access->grouping = GROUPS_SCATTERED;
    access->pattern = 0;
    EACH_BIT (lane, lanes) {
        uint64_t operand = warp_read_lane(warp, op->sources[0], lane);
        ResolvedAddress target = address_resolve_operand(warp, op->instruction, operand);
        if (!check_element(warp, op, lane, operand, target) ||
            !address_check(warp, lane, target, op->access_bytes, op->access_bytes, access->stores))
            return false;
        if (access->lanes && target.region.space != access->space)
            continue;
        access_add_lane(access, lane, target);
    }
    access_fill_inactive_lanes(access, warp->grid->slices);
    return true;
}
