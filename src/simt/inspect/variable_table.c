#include "simt/inspect/variable_table.h"

#include "debug/types.h"
#include "simt/address_names.h"
#include "simt/control/simt_stack.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAX_LISTED_ELEMENTS = 16, MAX_ROWS_OF_VARIABLE = 24, MAX_SUMMARY_BYTES = 100 };

/* Visits the parts of one variable that get a row. */
typedef struct {
    void (*visit)(void *context, const char *name, const DebugMember *part);
    void *context;
    int count;
} PartWalk;

static void walk_parts(PartWalk *walk, const char *name, DebugMember part) {
    const DebugType *type = part.type;
    bool is_listed =
        type->kind == DEBUG_ARRAY && type->length && type->length <= MAX_LISTED_ELEMENTS;
    if (walk->count >= MAX_ROWS_OF_VARIABLE)
        return;
    if (type->kind != DEBUG_STRUCT && !is_listed) {
        walk->count++;
        walk->visit(walk->context, name, &part);
    }
    for (int i = 0; is_listed && i < type->length && debug_type_smallest_number(type); i++)
        walk_parts(
            walk, phrase("%s[%d]", name, i).text,
            (DebugMember){.type = type->target, .offset = part.offset + i * type->target->bytes});
    EACH (const DebugMember, member, type->members) {
        DebugMember inner = *member;
        inner.offset += part.offset;
        walk_parts(walk, phrase("%s%s%s", name, *member->name ? "." : "", member->name).text,
                   inner);
    }
}

/* A reference stands for what it refers to. */
static const DebugType *shown_type(const ScopedVariable *variable) {
    const DebugType *type = variable->declared->type;
    return type->kind == DEBUG_REFERENCE ? type->target : type;
}

static bool read_part(const ThreadFrame *frame, const ScopedVariable *variable,
                      const DebugMember *part, uint64_t *bits) {
    VariableValue value = thread_frame_value(frame, variable_location(variable, frame->source.pc));
    if (!value.kind || !debug_type_is_number(part->type))
        return false;
    if (variable->declared->type->kind == DEBUG_REFERENCE) {
        if (value.kind == VALUE_IN_MEMORY &&
            !thread_read_memory(frame->warp, frame->lane, value.bits, 8, &value.bits))
            return false;
        value.kind = VALUE_IN_MEMORY;
    }
    if (value.kind == VALUE_IN_BITS && part->offset < 8)
        *bits = value.bits >> 8 * part->offset;
    else if (value.kind == VALUE_IN_BITS ||
             !thread_read_memory(frame->warp, frame->lane, value.bits + part->offset,
                                 member_bytes(part), bits))
        return false;
    *bits = member_extend(part, *bits);
    return true;
}

static bool is_in_shared_memory(const ScopedVariable *variable) {
    const VariableLocation *first = variable->locations.items;
    return variable->locations.count && first->kind == LOCATION_ADDRESS &&
           first->number >> 32 == WINDOW_SHARED;
}

static bool is_own_address(uint64_t address) {
    return address >> 32 == WINDOW_LOCAL || address >> 32 == WINDOW_PARAMETERS;
}

static void find_own_variables(ThreadFrame frame, OwnVariables *own) {
    for (own->count = 0; frame.source.scope; frame = thread_frame_caller(frame)) {
        const ScopedVariable *variables[MAX_FRAME_VARIABLES];
        int count = source_frame_variables(frame.source, variables);
        for (int i = 0; i < count && own->count < (int)COUNT(own->items); i++) {
            VariableValue value =
                thread_frame_value(&frame, variable_location(variables[i], frame.source.pc));
            if (value.kind == VALUE_IN_MEMORY && is_own_address(value.bits)) {
                own->items[own->count].variable = variables[i];
                own->items[own->count++].address = value.bits;
            }
        }
    }
}

/* The table */

typedef struct {
    VariableTable *table;
    const ScopedVariable *variable;
} RowAdder;

static void add_row(void *context, const char *name, const DebugMember *part) {
    const RowAdder *adder = context;
    VariableTable *table = adder->table;
    if (table->row_count == MAX_TABLE_ROWS)
        return;
    VariableRow *row = &table->rows[table->row_count++];
    *row = (VariableRow){.variable = adder->variable,
                         .frame = table->frame_count,
                         .part = *part,
                         .is_shared = is_in_shared_memory(adder->variable)};
    snprintf(row->name, sizeof row->name, "%s", name);
}

static void add_frame(VariableTable *table, SourceFrame frame) {
    const ScopedVariable *variables[MAX_FRAME_VARIABLES];
    for (int i = 0, count = source_frame_variables(frame, variables); i < count; i++) {
        RowAdder adder = {.table = table, .variable = variables[i]};
        DebugMember whole = {.type = shown_type(variables[i])};
        if (is_in_shared_memory(variables[i]) && whole.type->kind == DEBUG_ARRAY)
            add_row(&adder, variables[i]->declared->name, &whole);
        else
            walk_parts(&(PartWalk){.visit = add_row, .context = &adder},
                       variables[i]->declared->name, whole);
    }
    table->frames[table->frame_count++] = frame;
}

static int depth_of(ThreadFrame frame) {
    int depth = 0;
    for (; frame.source.scope; frame = thread_frame_caller(frame))
        depth++;
    return depth;
}

/* Divergent lanes stand at other instructions, and even in other functions. A lane has a value for
 * a row if it has that variable in scope, as many calls deep as the table's own lane has. */
static void fill_lane(VariableTable *table, ThreadFrame frame) {
    for (int number = table->depth - depth_of(frame);
         frame.source.scope && number < table->frame_count;
         number++, frame = thread_frame_caller(frame)) {
        const ScopedVariable *variables[MAX_FRAME_VARIABLES];
        int count = number < 0 ? 0 : source_frame_variables(frame.source, variables);
        for (VariableRow *row = table->rows; row < table->rows + table->row_count; row++)
            for (int i = 0; row->frame == number && i < count; i++)
                if (variables[i] == row->variable &&
                    read_part(&frame, row->variable, &row->part, &row->values[frame.lane]))
                    row->known |= bit(frame.lane);
    }
}

void variable_table_fill(VariableTable *table, const Warp *warp, int lane) {
    Bitmask live = warp_has_instructions(warp) ? simt_stack_live_lanes(warp) : 0;
    table->frame_count = table->depth = table->row_count = 0;
    table->lanes = 0;
    if (!live)
        return;
    lane = has_bit(live, lane) ? lane : lowest_bit(warp->top.lanes);
    int pc = simt_stack_lane_pc(warp, lane);
    ThreadFrame frame = thread_frame_at(warp, lane, pc);
    table->depth = depth_of(frame);
    find_own_variables(frame, &table->own);
    for (; frame.source.scope && table->frame_count < MAX_TABLE_FRAMES;
         frame = thread_frame_caller(frame))
        add_frame(table, frame.source);
    EACH_BIT (other, live) {
        int other_pc = simt_stack_lane_pc(warp, other);
        table->lanes |= other_pc == pc ? bit(other) : 0;
        fill_lane(table, thread_frame_at(warp, other, other_pc));
    }
}

static const VariableRow *same_row(const VariableTable *table, const VariableRow *wanted,
                                   int depth) {
    for (const VariableRow *row = table->rows; row < table->rows + table->row_count; row++)
        if (row->variable == wanted->variable && table->depth - row->frame == depth &&
            strcmp(row->name, wanted->name) == 0)
            return row;
    return NULL;
}

void variable_table_mark_changes(VariableTable *table, const VariableTable *earlier) {
    for (VariableRow *row = table->rows; row < table->rows + table->row_count; row++) {
        const VariableRow *old = same_row(earlier, row, table->depth - row->frame);
        row->changed = 0;
        EACH_BIT (lane, row->known) {
            /* A lane that was elsewhere had no value in the table, though it may have had one. */
            bool is_new = old && has_bit(old->known, lane) ? old->values[lane] != row->values[lane]
                                                           : has_bit(earlier->lanes, lane);
            row->changed |= is_new ? bit(lane) : 0;
        }
    }
}

/* Values as text */

static Phrase own_pointer_text(const OwnVariables *own, const DebugType *type, uint64_t address) {
    for (int i = 0; i < own->count; i++) {
        const DebugVariable *declared = own->items[i].variable->declared;
        int64_t offset = (int64_t)(address - own->items[i].address);
        if (offset >= 0 && offset < declared->type->bytes)
            return phrase(
                "&%s%s", declared->name,
                debug_type_part_at(declared->type, offset, type->target->bytes).path.text);
    }
    return phrase("%s+%" PRIu32, address >> 32 == WINDOW_LOCAL ? "local" : "param",
                  (uint32_t)address);
}

static Phrase pointer_text(const Launch *launch, const Memory *memory, const DebugType *type,
                           uint64_t address) {
    if (!address)
        return phrase("null");
    bool is_shared = address >> 32 == WINDOW_SHARED;
    ArrayElement element =
        array_element_declared(launch, memory, is_shared ? SPACE_SHARED : SPACE_GLOBAL,
                               is_shared ? (uint32_t)address : (int64_t)MIN(address, GLOBAL_END),
                               debug_type_smallest_number(type->target));
    if (!element.length || element.offset < 0 || element.offset > element.bytes)
        return phrase("0x%" PRIx64, address);
    return phrase("&%s", array_element_text(&element, element.offset, type->target->bytes).text);
}

Phrase variable_value_text(const Launch *launch, const Memory *memory, const OwnVariables *own,
                           const DebugType *type, uint64_t bits, int width) {
    if (type->kind != DEBUG_SCALAR)
        return is_own_address(bits) ? own_pointer_text(own, type, bits)
                                    : pointer_text(launch, memory, type, bits);
    if (type->scalar == PRED)
        return phrase("%s", bits ? "true" : "false");
    EACH (const Enumerator, enumerator, type->enumerators)
        if (extend(type->scalar, (uint64_t)enumerator->value) == bits)
            return phrase("%s", enumerator->name);
    return type_bits_to_short_text(type->scalar, bits, is_float(type->scalar) ? width : INT32_MAX);
}

/* The summary */

typedef struct {
    const ThreadFrame *frame;
    const ScopedVariable *variable;
    bool is_named; /* the line names the variable */
    int count;
    OwnVariables own;
    Phrase text;
} Summary;

static bool in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool line_names(Span line, const char *name) {
    for (const char *at = NULL, *start = line.at; line.length && (at = span_find(line, name));) {
        const char *end = at + strlen(name);
        if ((at == start || (!in_name(at[-1]) && at[-1] != '.')) &&
            (end == span_end(line) || !in_name(*end)))
            return true;
        line = span_between(line, at + 1, span_end(line));
    }
    return false;
}

/* Of what the line does not use, only a few integers are worth telling, since bounds are among
 * them. Nor is a pointer that is just the array of its name. */
static void add_to_summary(void *context, const char *name, const DebugMember *part) {
    enum { FLOAT_WIDTH = 9, ENOUGH = 5 };
    Summary *summary = context;
    const Grid *grid = summary->frame->warp->grid;
    uint64_t bits = 0;
    if (!read_part(summary->frame, summary->variable, part, &bits))
        return;
    Phrase value = variable_value_text(grid->launch, grid->memory, &summary->own, part->type, bits,
                                       FLOAT_WIDTH);
    bool is_integer = part->type->kind == DEBUG_SCALAR && !is_float(part->type->scalar) &&
                      part->type == shown_type(summary->variable);
    if (summary->is_named ? strcmp(value.text, phrase("&%s[0]", name).text) == 0
                          : !is_integer || summary->count >= ENOUGH)
        return;
    summary->count++;
    if (strlen(summary->text.text) + strlen(name) + strlen(value.text) < MAX_SUMMARY_BYTES)
        phrase_add(&summary->text, "%s%s = %s", *summary->text.text ? ", " : "", name, value.text);
}

bool variable_is_named_at(const Kernel *kernel, int pc, const ScopedVariable *variable) {
    int source_line = kernel->code.items[pc].source_line;
    return source_line >= 0 &&
           line_names(kernel->source_lines.items[source_line].text, variable->declared->name);
}

/* Arrays are left out. Of the other variables, the latest say the most. */
Phrase variable_summary(const Warp *warp, int lane, int pc) {
    const Kernel *kernel = warp->grid->launch->kernel;
    ThreadFrame frame = thread_frame_at(warp, lane, pc);
    Summary summary = {.frame = &frame};
    if (!frame.source.scope)
        return summary.text;
    find_own_variables(frame, &summary.own);
    const ScopedVariable *variables[MAX_FRAME_VARIABLES];
    int count = source_frame_variables(frame.source, variables);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = count; i-- > 0;) {
            const char *name = variables[i]->declared->name;
            summary.variable = variables[i];
            summary.is_named = variable_is_named_at(kernel, frame.source.pc, variables[i]);
            if (summary.is_named == (pass == 0) && shown_type(variables[i])->kind != DEBUG_ARRAY)
                walk_parts(&(PartWalk){.visit = add_to_summary, .context = &summary}, name,
                           (DebugMember){.type = shown_type(variables[i])});
        }
    }
    return summary.text;
}
