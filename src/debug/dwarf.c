/* This is the only file that knows libdwarf.
 *
 * DWARF is a tree of entries (DIEs), each with a tag and attributes. We walk the functions in it,
 * and write a line for each scope, variable and place. A type is written when something first needs
 * it, after the types that it holds, so the many types that nothing uses cost nothing.
 *
 * nvcc has two habits of its own. The number of a register is its name in ASCII: 0x256631 is %f1.
 * And DW_AT_address_class gives the state space of a variable. */
#include "debug/dwarf.h"

const char *const DWARF_SECTION_NAMES[] = {".debug_abbrev", ".debug_info", ".debug_loc",
                                           ".debug_str", NULL};

#ifdef HAVE_LIBDWARF

#include "base/int_map.h"
#include "base/limits.h"
#include "isa/types.h"

#include <ctype.h>
#include <inttypes.h>
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>

enum {
    CLASS_CONSTANT = 4, /* values of DW_AT_address_class */
    CLASS_GLOBAL = 5,
    CLASS_SHARED = 8,
    MAX_ORIGINS = 4,     /* that an attribute is looked for in */
    MAX_OPERATIONS = 4,  /* in the expression of a place that we understand */
    WORK_PER_BYTE = 512, /* limits the time that entries which refer to each other can take */
    GUARD_BYTES = 64     /* zeros after each section, into which libdwarf may read */
};

typedef LIST(const char *) Lines;

/* A pointer's line, which is completed once its target has a number. */
typedef struct {
    int line;
    Dwarf_Die target;
} PendingTarget;

typedef struct {
    ErrorContext *errors;
    Arena *arena;
    const DwarfUnit *unit;
    uint8_t *sections[DWARF_SECTIONS];
    Dwarf_Debug library;
    Dwarf_Error failure; /* belongs to `library` */
    int64_t work_left;
    Lines types, scopes;
    IntMap numbers; /* from the offset of a type's entry to its number */
    int type_count, void_type;
    LIST(PendingTarget) targets;
    char *text;
} DwarfReader;

static void require(const DwarfReader *reader, bool condition) {
    if (!condition)
        error_raise(reader->errors, reader->unit->place, "the debug information is damaged");
}

/* Takes the status of a call of libdwarf, and returns whether the call has found something. */
static bool found(const DwarfReader *reader, int status) {
    require(reader, status != DW_DLV_ERROR);
    return status == DW_DLV_OK;
}
#define ASK(reader, function, ...) found(reader, function(__VA_ARGS__, &(reader)->failure))

static void charge(DwarfReader *reader, size_t bytes) {
    reader->work_left -= (int64_t)bytes + 1;
    require(reader, reader->work_left > 0);
}

static void add_line(DwarfReader *reader, Lines *lines, const char *line) {
    charge(reader, strlen(line));
    *APPEND(reader->arena, *lines) = line;
}
#define WRITE(reader, lines, ...)                                                                  \
    add_line(reader, &(reader)->lines, arena_format((reader)->arena, __VA_ARGS__))

/* Entries and attributes */

static Dwarf_Off offset_of(DwarfReader *reader, Dwarf_Die entry) {
    Dwarf_Off offset = 0;
    ASK(reader, dwarf_dieoffset, entry, &offset);
    return offset;
}

static int tag_of(DwarfReader *reader, Dwarf_Die entry) {
    Dwarf_Half tag = 0;
    ASK(reader, dwarf_tag, entry, &tag);
    return tag;
}

static Dwarf_Die first_child(DwarfReader *reader, Dwarf_Die entry) {
    Dwarf_Die child = NULL;
    return ASK(reader, dwarf_child, entry, &child) ? child : NULL;
}

static Dwarf_Die next_sibling(DwarfReader *reader, Dwarf_Die entry) {
    Dwarf_Die next = NULL;
    if (!ASK(reader, dwarf_siblingof_b, reader->library, entry, true, &next))
        return NULL;
    require(reader, offset_of(reader, next) > offset_of(reader, entry));
    charge(reader, offset_of(reader, next) - offset_of(reader, entry));
    return next;
}
#define EACH_CHILD(reader, child, entry)                                                           \
    for (Dwarf_Die(child) = first_child(reader, entry); (child);                                   \
         (child) = next_sibling(reader, child))

static Dwarf_Attribute own_attribute(DwarfReader *reader, Dwarf_Die entry, int name) {
    Dwarf_Attribute attribute = NULL;
    return ASK(reader, dwarf_attr, entry, (Dwarf_Half)name, &attribute) ? attribute : NULL;
}

/* Null if the attribute is null. */
static Dwarf_Die referent(DwarfReader *reader, Dwarf_Attribute attribute) {
    Dwarf_Off offset = 0;
    Dwarf_Die entry = NULL;
    if (attribute && ASK(reader, dwarf_global_formref, attribute, &offset))
        require(reader, ASK(reader, dwarf_offdie_b, reader->library, offset, true, &entry));
    return entry;
}

/* An inlined copy or a definition leaves some attributes to the entry that it comes from. */
static Dwarf_Attribute attribute_of(DwarfReader *reader, Dwarf_Die entry, int name) {
    for (int i = 0; entry && i < MAX_ORIGINS; i++) {
        Dwarf_Attribute attribute = own_attribute(reader, entry, name);
        if (attribute)
            return attribute;
        Dwarf_Attribute origin = own_attribute(reader, entry, DW_AT_abstract_origin);
        entry =
            referent(reader, origin ? origin : own_attribute(reader, entry, DW_AT_specification));
    }
    return NULL;
}

static int form_of(DwarfReader *reader, Dwarf_Attribute attribute) {
    Dwarf_Half form = 0;
    ASK(reader, dwarf_whatform, attribute, &form);
    return form;
}

static bool is_block(int form) {
    return form == DW_FORM_block1 || form == DW_FORM_block2 || form == DW_FORM_block4 ||
           form == DW_FORM_block || form == DW_FORM_exprloc;
}

/* A number, or the first eight bytes of a block. */
static int64_t constant_of(DwarfReader *reader, Dwarf_Attribute attribute) {
    Dwarf_Signed with_sign = 0;
    Dwarf_Unsigned plain = 0;
    Dwarf_Block *block = NULL;
    int form = form_of(reader, attribute);
    if (is_block(form) && ASK(reader, dwarf_formblock, attribute, &block))
        return (int64_t)load_bits(block->bl_data, (int)MIN(block->bl_len, sizeof plain));
    if (form == DW_FORM_sdata && ASK(reader, dwarf_formsdata, attribute, &with_sign))
        return with_sign;
    ASK(reader, dwarf_formudata, attribute, &plain);
    return (int64_t)plain;
}

/* 0 if the entry has no such attribute. */
static int64_t number_of(DwarfReader *reader, Dwarf_Die entry, int name) {
    Dwarf_Attribute attribute = attribute_of(reader, entry, name);
    return attribute ? constant_of(reader, attribute) : 0;
}

/* Empty if the entry has no such attribute. */
static const char *text_of(DwarfReader *reader, Dwarf_Die entry, int name) {
    Dwarf_Attribute attribute = attribute_of(reader, entry, name);
    char *text = NULL;
    if (!attribute || !ASK(reader, dwarf_formstring, attribute, &text))
        return "";
    text = arena_string(reader->arena, text, strlen(text));
    charge(reader, strlen(text));
    for (char *at = text; *at; at++)
        *at = (char)(isascii(*at) && isprint(*at) ? *at : '?');
    return text;
}

/* The name in the PTX that an address stands for, or null. */
static const char *name_at(DwarfReader *reader, uint64_t address) {
    uint64_t index = (address >> DWARF_NAME_SHIFT) - 1;
    return index < (uint64_t)reader->unit->names.count
               ? span_string(reader->arena, reader->unit->names.items[index])
               : NULL;
}

/* As in " $L__tmp0 $L__tmp9", or empty. */
static const char *range_text(DwarfReader *reader, uint64_t low, uint64_t high) {
    const char *begin = name_at(reader, low), *end = name_at(reader, high);
    return begin && end ? arena_format(reader->arena, " %s %s", begin, end) : "";
}

static const char *range_of(DwarfReader *reader, Dwarf_Die entry) {
    Dwarf_Addr bounds[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        Dwarf_Attribute bound = own_attribute(reader, entry, i ? DW_AT_high_pc : DW_AT_low_pc);
        if (bound && form_of(reader, bound) == DW_FORM_addr)
            ASK(reader, dwarf_formaddr, bound, &bounds[i]);
    }
    return range_text(reader, bounds[0], bounds[1]);
}

/* Locations */

typedef struct {
    Dwarf_Small code;
    Dwarf_Unsigned operands[3];
} Operation;

typedef struct {
    Dwarf_Unsigned low, high; /* both are 0 if the location holds everywhere */
    int count;                /* 0 if we cannot use the expression */
    Operation operations[MAX_OPERATIONS];
} Location;
typedef LIST(Location) Locations;

static Location read_location(DwarfReader *reader, Dwarf_Loc_Head_c list, Dwarf_Unsigned index) {
    Location location = {0};
    Dwarf_Small kind = 0, source = 0;
    Dwarf_Bool is_unknown = false;
    Dwarf_Unsigned count = 0, unused = 0;
    Dwarf_Locdesc_c expression = NULL;
    if (dwarf_get_locdesc_entry_d(list, index, &kind, &location.low, &location.high, &is_unknown,
                                  &unused, &unused, &count, &expression, &source, &unused, &unused,
                                  &reader->failure) != DW_DLV_OK ||
        count > MAX_OPERATIONS)
        return location;
    if (source == DW_LKIND_expression)
        location.low = location.high = 0;
    for (Operation *at = location.operations; location.count < (int)count; at++)
        if (dwarf_get_location_op_value_c(expression, location.count++, &at->code, at->operands,
                                          at->operands + 1, at->operands + 2, &unused,
                                          &reader->failure) != DW_DLV_OK)
            return (Location){0};
    return location;
}

/* An expression that libdwarf does not know costs only its own variable. */
static Locations locations_of(DwarfReader *reader, Dwarf_Attribute attribute) {
    Locations locations = {0};
    Dwarf_Loc_Head_c list = NULL;
    Dwarf_Unsigned count = 0;
    if (!attribute || dwarf_get_loclist_c(attribute, &list, &count, &reader->failure) != DW_DLV_OK)
        return locations;
    for (Dwarf_Unsigned i = 0; i < count; i++)
        *APPEND(reader->arena, locations) = read_location(reader, list, i);
    dwarf_loc_head_c_dealloc(list);
    charge(reader, count * sizeof(Location));
    return locations;
}

/* Null if the number spells no register. */
static const char *register_name(DwarfReader *reader, uint64_t number) {
    char name[sizeof number + 1] = "", *first = name + sizeof number;
    for (; number && isascii((int)(number & 0xff)) && isgraph((int)(number & 0xff)); number >>= 8)
        *--first = (char)number;
    return !number && *first == '%' ? arena_format(reader->arena, "%s", first) : NULL;
}

/* The line for a place, without its range. Null if we cannot use the place. */
static const char *place_text(DwarfReader *reader, const Location *location) {
    const Operation *first = location->operations, *second = first + 1;
    bool is_single = location->count == 1, has_second = location->count == 2;
    bool is_literal = first->code >= DW_OP_lit0 && first->code <= DW_OP_lit31;
    const char *name = first->code == DW_OP_addr ? name_at(reader, first->operands[0])
                                                 : register_name(reader, first->operands[0]);
    if (first->code == DW_OP_regx && is_single && name)
        return arena_format(reader->arena, "register %s", name);
    if (first->code == DW_OP_bregx && is_single && name)
        return arena_format(reader->arena, "at_register %s %" PRId64, name,
                            (int64_t)first->operands[1]);
    if (first->code == DW_OP_addr && name &&
        (is_single || (has_second && second->code == DW_OP_plus_uconst)))
        return arena_format(reader->arena, "memory %s %" PRId64, name,
                            (int64_t)((uint32_t)first->operands[0] + second->operands[0]));
    if ((is_literal || (first->code >= DW_OP_const1u && first->code <= DW_OP_consts)) &&
        (is_single || (has_second && second->code == DW_OP_stack_value)))
        return arena_format(reader->arena, "constant %" PRId64,
                            is_literal ? first->code - DW_OP_lit0 : (int64_t)first->operands[0]);
    return NULL;
}

/* Types */

static int write_type(DwarfReader *reader, Dwarf_Die entry, int depth);

static Dwarf_Die type_entry(DwarfReader *reader, Dwarf_Die entry) {
    return referent(reader, attribute_of(reader, entry, DW_AT_type));
}

static int write_opaque(DwarfReader *reader, const char *name) {
    WRITE(reader, types, "opaque %d %s", ++reader->type_count, name);
    return reader->type_count;
}

static Type integer_type(int64_t bytes, bool has_sign) {
    return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8
               ? (Type)((has_sign ? S8 : U8) + lowest_bit((Bitmask)bytes))
               : NO_TYPE;
}

static Type base_type(int64_t encoding, int64_t bytes) {
    if (encoding == DW_ATE_float)
        return bytes == 2 ? F16 : bytes == 4 ? F32 : bytes == 8 ? F64 : NO_TYPE;
    return encoding == DW_ATE_boolean
               ? PRED
               : integer_type(bytes, encoding == DW_ATE_signed || encoding == DW_ATE_signed_char);
}

static int write_scalar(DwarfReader *reader, Type type, const char *name) {
    if (!type)
        return write_opaque(reader, name);
    WRITE(reader, types, "scalar %d %s %s", ++reader->type_count, type_name(type), name);
    return reader->type_count;
}

static int write_enumeration(DwarfReader *reader, Dwarf_Die entry, const char *name) {
    int64_t bytes = number_of(reader, entry, DW_AT_byte_size);
    int number = write_scalar(reader, integer_type(bytes, bytes >= 4), name);
    EACH_CHILD (reader, child, entry)
        WRITE(reader, types, "enumerator %" PRId64 " %s",
              number_of(reader, child, DW_AT_const_value), text_of(reader, child, DW_AT_name));
    return number;
}

/* An array of several dimensions becomes an array of arrays. */
static int write_array(DwarfReader *reader, Dwarf_Die entry, int depth) {
    LIST(int64_t) lengths = {0};
    EACH_CHILD (reader, child, entry) {
        int64_t length = attribute_of(reader, child, DW_AT_upper_bound)
                             ? (int64_t)((uint64_t)number_of(reader, child, DW_AT_upper_bound) + 1)
                             : number_of(reader, child, DW_AT_count);
        *APPEND(reader->arena, lengths) = MAX(length, 0);
    }
    int element = write_type(reader, type_entry(reader, entry), depth);
    while (lengths.count > 0) {
        WRITE(reader, types, "array %d %d %" PRId64, ++reader->type_count, element,
              lengths.items[--lengths.count]);
        element = reader->type_count;
    }
    return element;
}

/* Null for a static member, a method, a virtual base or a type. */
static const char *member_line(DwarfReader *reader, Dwarf_Die entry, int depth) {
    int tag = tag_of(reader, entry);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
        own_attribute(reader, entry, DW_AT_declaration))
        return NULL;
    Dwarf_Attribute where = own_attribute(reader, entry, DW_AT_data_member_location);
    int64_t offset = 0;
    if (where && is_block(form_of(reader, where))) {
        Locations sum = locations_of(reader, where);
        if (!sum.count || sum.items->count != 1 || sum.items->operations->code != DW_OP_plus_uconst)
            return NULL;
        offset = (int64_t)sum.items->operations->operands[0];
    } else if (where) {
        offset = constant_of(reader, where);
    }
    /* DWARF 2 counts a bit field's offset from the highest bit of its word. */
    uint64_t bits = number_of(reader, entry, DW_AT_bit_size),
             first_bit = 8 * (uint64_t)number_of(reader, entry, DW_AT_byte_size) -
                         (uint64_t)number_of(reader, entry, DW_AT_bit_offset) - bits;
    if (bits && (bits > 64 || first_bit > 64 - bits))
        return NULL;
    int type = write_type(reader, type_entry(reader, entry), depth);
    /* nvcc describes a base class as a member with a name of its own making. */
    const char *name = text_of(reader, entry, DW_AT_name);
    return arena_format(reader->arena, "member %d %" PRId64 " %d %d %s", type, offset,
                        bits ? (int)first_bit : 0, (int)bits,
                        strncmp(name, "__b_", strlen("__b_")) == 0 ? "" : name);
}

static int write_struct(DwarfReader *reader, Dwarf_Die entry, const char *name, int depth) {
    if (strcmp(name, "__half") == 0 || strcmp(name, "__nv_bfloat16") == 0)
        return write_scalar(reader, name[2] == 'h' ? F16 : BF16, name);
    Lines members = {0};
    EACH_CHILD (reader, child, entry) {
        const char *line = member_line(reader, child, depth);
        if (line)
            add_line(reader, &members, line);
    }
    WRITE(reader, types, "struct %d %" PRId64 " %s", ++reader->type_count,
          number_of(reader, entry, DW_AT_byte_size), name);
    EACH (const char *, line, members)
        add_line(reader, &reader->types, *line);
    return reader->type_count;
}

static int write_pointer(DwarfReader *reader, Dwarf_Die entry, const char *keyword) {
    PendingTarget pending = {.line = reader->types.count, .target = type_entry(reader, entry)};
    *APPEND(reader->arena, reader->targets) = pending;
    WRITE(reader, types, "%s %d", keyword, ++reader->type_count);
    return reader->type_count;
}

/* A structure with no name takes `alias`, the name of the typedef that leads to it. */
static int write_new_type(DwarfReader *reader, Dwarf_Die entry, const char *alias, int depth) {
    const char *name = text_of(reader, entry, DW_AT_name);
    name = *name ? name : alias;
    switch (tag_of(reader, entry)) {
    case DW_TAG_base_type:
        return write_scalar(reader,
                            base_type(number_of(reader, entry, DW_AT_encoding),
                                      number_of(reader, entry, DW_AT_byte_size)),
                            name);
    case DW_TAG_enumeration_type: return write_enumeration(reader, entry, name);
    case DW_TAG_pointer_type: return write_pointer(reader, entry, "pointer");
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: return write_pointer(reader, entry, "reference");
    case DW_TAG_array_type: return write_array(reader, entry, depth);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: return write_struct(reader, entry, name, depth);
    default: return write_opaque(reader, name);
    }
}

static bool is_alias(int tag) {
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type;
}

/* Returns the type's number. A null entry stands for void. */
static int write_type(DwarfReader *reader, Dwarf_Die entry, int depth) {
    const char *alias = "";
    for (; entry && depth < MAX_NESTING && is_alias(tag_of(reader, entry)); depth++) {
        alias = text_of(reader, entry, DW_AT_name);
        entry = type_entry(reader, entry);
    }
    if (!entry || depth >= MAX_NESTING)
        return reader->void_type;
    int *number = int_map_get(&reader->numbers, offset_of(reader, entry));
    if (number)
        return *number;
    /* A type that holds itself finds void in its place. */
    number = int_map_set(&reader->numbers, offset_of(reader, entry), NEW(reader->arena, int, 1));
    *number = reader->void_type;
    return *number = write_new_type(reader, entry, alias, depth + 1);
}

static void write_pointer_targets(DwarfReader *reader) {
    for (int i = 0; i < reader->targets.count; i++) {
        PendingTarget pending = reader->targets.items[i];
        int target = write_type(reader, pending.target, 0);
        const char **line = &reader->types.items[pending.line];
        *line = arena_format(reader->arena, "%s %d", *line, target);
    }
}

/* Scopes and variables */

static void write_symbol(DwarfReader *reader, Dwarf_Die entry) {
    int64_t space = number_of(reader, entry, DW_AT_address_class);
    if (space != CLASS_GLOBAL && space != CLASS_CONSTANT && space != CLASS_SHARED)
        return;
    Locations locations = locations_of(reader, own_attribute(reader, entry, DW_AT_location));
    const Operation *first = locations.count == 1 ? locations.items->operations : NULL;
    const char *name =
        first && first->code == DW_OP_addr ? name_at(reader, first->operands[0]) : NULL;
    if (name)
        WRITE(reader, scopes, "symbol %d %s", write_type(reader, type_entry(reader, entry), 0),
              name);
}

static void write_variable(DwarfReader *reader, Dwarf_Die entry, const char *keyword) {
    int type = write_type(reader, type_entry(reader, entry), 0);
    WRITE(reader, scopes, "%s %d %" PRId64 " %s", keyword, type,
          number_of(reader, entry, DW_AT_decl_line), text_of(reader, entry, DW_AT_name));
    if (reader->unit->kernels)
        return;
    if (attribute_of(reader, entry, DW_AT_const_value))
        WRITE(reader, scopes, "constant %" PRId64, number_of(reader, entry, DW_AT_const_value));
    Locations locations = locations_of(reader, own_attribute(reader, entry, DW_AT_location));
    EACH (const Location, location, locations) {
        const char *place = place_text(reader, location),
                   *range = range_text(reader, location->low, location->high);
        if (place && (*range || !location->high))
            WRITE(reader, scopes, "%s%s", place, range);
    }
}

/* Writes the line that opens the entry's scope. Returns false if the scope is of no use. */
static bool open_scope(DwarfReader *reader, Dwarf_Die entry, int tag, bool is_in_function) {
    const char *range = range_of(reader, entry), *name = text_of(reader, entry, DW_AT_name);
    const Names *kernels = reader->unit->kernels;
    if (!*range || (tag == DW_TAG_subprogram) == is_in_function)
        return false;
    if (tag == DW_TAG_subprogram) {
        const char *mangled = text_of(reader, entry, DW_AT_MIPS_linkage_name);
        mangled = *mangled ? mangled : text_of(reader, entry, DW_AT_linkage_name);
        mangled = *mangled ? mangled : name;
        if (!*mangled || strchr(mangled, ' ') ||
            (kernels && !names_find(kernels, span_literal(mangled))))
            return false;
        WRITE(reader, scopes, "function %s %" PRId64 " %s", mangled,
              number_of(reader, entry, DW_AT_decl_file), name);
    } else if (kernels) {
        return false;
    } else if (tag == DW_TAG_lexical_block) {
        WRITE(reader, scopes, "block%s", range);
    } else {
        WRITE(reader, scopes, "inlined%s %" PRId64 " %" PRId64 " %s", range,
              number_of(reader, entry, DW_AT_decl_file), number_of(reader, entry, DW_AT_call_line),
              name);
    }
    return true;
}

typedef enum { AT_TOP_LEVEL, IN_WRITTEN_SCOPE, IN_SKIPPED_SCOPE } Surroundings;

/* A scope that is skipped may still declare shared memory. */
static void write_children(DwarfReader *reader, Dwarf_Die entry, Surroundings around, int depth) {
    if (depth >= MAX_NESTING)
        return;
    EACH_CHILD (reader, child, entry) {
        int tag = tag_of(reader, child);
        if (tag == DW_TAG_variable)
            write_symbol(reader, child);
        if (tag == DW_TAG_variable && around != IN_SKIPPED_SCOPE && !reader->unit->kernels)
            write_variable(reader, child, "variable");
        if (tag == DW_TAG_formal_parameter && around == IN_WRITTEN_SCOPE)
            write_variable(reader, child, "parameter");
        if (tag == DW_TAG_namespace)
            write_children(reader, child, around, depth + 1);
        if (tag != DW_TAG_subprogram && tag != DW_TAG_lexical_block &&
            tag != DW_TAG_inlined_subroutine)
            continue;
        bool is_written = around != IN_SKIPPED_SCOPE &&
                          open_scope(reader, child, tag, around == IN_WRITTEN_SCOPE);
        write_children(reader, child, is_written ? IN_WRITTEN_SCOPE : IN_SKIPPED_SCOPE, depth + 1);
        if (is_written)
            WRITE(reader, scopes, "end");
    }
}

static char *join_lines(Arena *arena, const Lines *lines) {
    size_t size = 1;
    EACH (const char *, line, *lines)
        size += strlen(*line) + 1;
    char *text = NEW(arena, char, size), *end = text;
    EACH (const char *, line, *lines)
        end = stpcpy(stpcpy(end, *line), "\n");
    return text;
}

/* The object that libdwarf reads. Its section 0 is empty, as in an ELF file. */

static int get_section(void *context, Dwarf_Half index, Dwarf_Obj_Access_Section *section,
                       int *error) {
    const DwarfReader *reader = context;
    *section = (Dwarf_Obj_Access_Section){.name = ""};
    *error = 0;
    if (index > 0) {
        section->name = DWARF_SECTION_NAMES[index - 1];
        section->size = reader->unit->sections[index - 1].size;
    }
    return DW_DLV_OK;
}

static int load_section(void *context, Dwarf_Half index, Dwarf_Small **bytes, int *error) {
    const DwarfReader *reader = context;
    *bytes = index > 0 ? reader->sections[index - 1] : NULL;
    *error = 0;
    return *bytes ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

static Dwarf_Endianness get_byte_order(void *context) {
    (void)context;
    return DW_OBJECT_LSB;
}

static Dwarf_Small get_length_size(void *context) {
    (void)context;
    return sizeof(uint32_t);
}

static Dwarf_Small get_pointer_size(void *context) {
    (void)context;
    return sizeof(uint64_t);
}

static Dwarf_Unsigned get_section_count(void *context) {
    (void)context;
    return DWARF_SECTIONS + 1;
}

/* libdwarf trusts more of its input than it should, so it gets only what nvcc writes: one unit of
 * DWARF 2 with 64-bit addresses, which lies within its section. */
static void check_header(const DwarfReader *reader) {
    enum { VERSION_AT = 4, ABBREVIATIONS_AT = 6, ADDRESS_SIZE_AT = 10, HEADER_BYTES = 11 };
    Bytes info = reader->unit->sections[DWARF_INFO];
    require(reader, info.size > HEADER_BYTES && reader->unit->sections[DWARF_ABBREV].size);
    uint64_t length = load_bits(info.at, 4) + VERSION_AT;
    require(reader, length > HEADER_BYTES && length <= info.size &&
                        load_bits(info.at + VERSION_AT, 2) == 2 &&
                        load_bits(info.at + ABBREVIATIONS_AT, 4) == 0 &&
                        info.at[ADDRESS_SIZE_AT] == sizeof(uint64_t));
}

static void read_unit(ErrorContext *errors, void *context) {
    DwarfReader *reader = context;
    reader->errors = errors;
    Dwarf_Die root = NULL;
    require(reader, ASK(reader, dwarf_next_cu_header_d, reader->library, true, NULL, NULL, NULL,
                        NULL, NULL, NULL, NULL, NULL, NULL, NULL) &&
                        ASK(reader, dwarf_siblingof_b, reader->library, NULL, true, &root));
    WRITE(reader, types, "unit");
    reader->void_type = write_opaque(reader, "void");
    write_children(reader, root, AT_TOP_LEVEL, 0);
    write_pointer_targets(reader);
    EACH (const char *, line, reader->scopes)
        *APPEND(reader->arena, reader->types) = *line;
    reader->text = join_lines(errors->arena, &reader->types);
}

char *dwarf_to_text(ErrorContext *errors, const DwarfUnit *unit) {
    static const Dwarf_Obj_Access_Methods methods = {.get_section_info = get_section,
                                                     .get_byte_order = get_byte_order,
                                                     .get_length_size = get_length_size,
                                                     .get_pointer_size = get_pointer_size,
                                                     .get_section_count = get_section_count,
                                                     .load_section = load_section};
    DwarfReader reader = {.errors = errors, .arena = errors->arena, .unit = unit};
    reader.numbers.arena = reader.arena;
    check_header(&reader);
    for (int i = 0; i < DWARF_SECTIONS; i++) {
        Bytes section = unit->sections[i];
        reader.sections[i] = NEW(reader.arena, uint8_t, section.size + GUARD_BYTES);
        if (section.size)
            memcpy(reader.sections[i], section.at, section.size);
        reader.work_left += (int64_t)section.size * WORK_PER_BYTE;
    }
    Dwarf_Obj_Access_Interface object = {.object = &reader, .methods = &methods};
    require(&reader, ASK(&reader, dwarf_object_init, &object, NULL, NULL, &reader.library));
    bool is_read = error_try(errors->arena, errors->error, read_unit, &reader);
    dwarf_object_finish(reader.library, &reader.failure);
    if (!is_read)
        error_propagate(errors);
    return reader.text;
}

#else

char *dwarf_to_text(ErrorContext *errors, const DwarfUnit *unit) {
    error_raise(errors, unit->place, "this Warploom was built without libdwarf");
}

#endif
