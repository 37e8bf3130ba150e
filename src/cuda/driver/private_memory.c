#include "cuda/driver/private_memory.h"

#include "cuda/driver/backlog.h"
#include "cuda/driver/page_guards.h"
#include "host/allocation.h"

static bool can_raise_flag(const Kernel *kernel) {
    EACH (const Instruction, instruction, kernel->code) {
        const Modifiers *modifiers = &instruction->modifiers;
        if ((instruction->effects & STORES) && modifiers->space <= SPACE_GLOBAL &&
            (modifiers->order == ORDER_VOLATILE || modifiers->system_scope))
            return true;
    }
    return false;
}

bool private_memory_is_needed(const Kernel *kernel) {
    return page_guards_have_buffers() &&
           (backlog_is_in_background() ||
            (backlog_program_has_threads() && can_raise_flag(kernel)));
}

/* Returns whether any copy was out of date. */
static bool refresh_copies(const PrivateMemory *memory) {
    bool has_changed = false;
    EACH (const PrivateBuffer, buffer, memory->buffers) {
        Allocation *allocation = buffer->allocation;
        if (memcmp(allocation->bytes, buffer->public_bytes, allocation->size) == 0)
            continue;
        memcpy(allocation->bytes, buffer->public_bytes, allocation->size);
        has_changed = true;
    }
    return has_changed;
}

/* One pass could copy old data, and then the flag which says that the data is new. */
void private_memory_begin(PrivateMemory *memory) {
    enum { MOST_PASSES = 4 };
    const Memory *all = &cuda_context.device->memory;
    *memory = (PrivateMemory){.arena = allocation_arena()};
    for (int i = 0; i < all->count; i++) {
        Allocation *allocation = all->allocations[i];
        if (buffer_is_device_only(allocation->address))
            continue;
        *APPEND(&memory->arena, memory->buffers) =
            (PrivateBuffer){.allocation = allocation, .public_bytes = allocation->bytes};
        allocation->bytes = arena_take_aligned(&memory->arena, allocation->size, 1);
    }
    for (int pass = 0; pass < MOST_PASSES && refresh_copies(memory); pass++)
        ;
}

/* The host has its buffers at the device's addresses for them. */
static void publish(const ByteSpan *span) {
    const Allocation *allocation = buffer_allocation_at(span->address);
    EACH_UNIT (word, span, TOUCH_WORD_BYTES)
        for (Bitmask left = byte_span_word(span, word); left;) {
            Bitmask rest = left & (left + (left & -left));
            uint64_t address = word * TOUCH_WORD_BYTES + lowest_bit(left);
            if (allocation_holds(allocation, address))
                memcpy(pointer_to(address), allocation->bytes + (address - allocation->address),
                       count_bits(left ^ rest));
            left = rest;
        }
}

void private_memory_end(PrivateMemory *memory, TouchedBytes touched) {
    for (int takes_flags = 0; takes_flags < 2 && memory->buffers.count; takes_flags++) {
        atomic_thread_fence(memory_order_seq_cst);
        EACH (const ByteSpan, span, touched)
            if ((span->how & TOUCH_WRITES) && !buffer_is_device_only(span->address) &&
                ((span->how & (TOUCH_FLAG | TOUCH_ATOMIC)) != 0) == takes_flags)
                publish(span);
    }
    EACH (const PrivateBuffer, buffer, memory->buffers)
        buffer->allocation->bytes = buffer->public_bytes;
    arena_free(&memory->arena);
}
