/* A saved array keeps its address, so the pointers inside the data stay valid. We save the
 * allocations that the kernel can reach, as a conservative garbage collector finds them: its
 * variables, what its arguments point into, and what those allocations point into in turn. Any
 * eight bytes that look like an address in an allocation count as a pointer.
 *
 * Of a large allocation that is mostly unused, such as a pool, only the used pages are saved. Of
 * L2, we save the lines of the saved allocations, since the kernel can hit no others, and the dirty
 * lines that share their sets, since those decide what is evicted.
 *
 * Data and code go in files and folders that are named by the hash of their contents, so launches
 * share them. */
#include "cuda/session/launch_saving.h"

#include "cuda/session/saved_files.h"
#include "debug/types.h"
#include "gpu/l2_contents.h"
#include "gpu/written.h"
#include "report/saved_profile.h"
#include "scenario/data/npy.h"
#include "simt/address_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_SPARSE_BYTES = 16 << 20 };

typedef struct {
    const Allocation *allocation;
    LIST(uint32_t) pages; /* the numbers of the pages to save; empty if the array is saved whole */
    const Symbol *symbol; /* if the array is a global variable; or null */
    const char *name;
    Type type;
} SavedArray;

typedef struct {
    ErrorContext *errors;
    const SaveRequest *saving;
    const Memory *memory;
    const Launch *launch;
    const Kernel *kernel;
    LIST(SavedArray) arrays;
    Names addresses; /* from the bytes of an allocation's address to its index in `arrays` */
    Names names;     /* that arrays have taken */
    int64_t bytes;   /* of all arrays */
    char *text;      /* of the scenario */
} ScenarioWriter;

#define ADD(writer, format, ...)                                                                   \
    ((writer)->text =                                                                              \
         arena_format((writer)->errors->arena, "%s" format, (writer)->text, __VA_ARGS__))

static const char *unused_name(ScenarioWriter *writer, const char *wanted) {
    Phrase base = phrase("%.30s", span_is_name(span_literal(wanted)) ? wanted : "data"),
           name = base;
    for (int count = 2; names_find(&writer->names, span_literal(name.text)); count++)
        name = phrase("%s_%d", base.text, count);
    const char *kept = arena_format(writer->errors->arena, "%s", name.text);
    names_set(&writer->names, writer->errors->arena, span_literal(kept), 0);
    return kept;
}

static bool is_all_zeros(const uint8_t *bytes, int64_t size) {
    return !*bytes && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Written zeros must be saved too, wherever the hazard checker tells them from fresh memory. */
static bool needs_saving(const Allocation *allocation, int64_t page) {
    return allocation_page_is_used(allocation, page) &&
           (written_has_gaps(allocation) ||
            !is_all_zeros(allocation->bytes + page * SNAPSHOT_PAGE_BYTES,
                          allocation_page_bytes(allocation, page)));
}

/* Returns the bytes to save. The first page always is, since a data file cannot be empty. */
static int64_t choose_pages(Arena *arena, SavedArray *array) {
    const Allocation *allocation = array->allocation;
    int64_t count = allocation_page_count(allocation);
    if (allocation->size < LEAST_SPARSE_BYTES || allocation->size > MAX_SPARSE_BYTES)
        return allocation->size;
    for (int64_t page = 0; page < count; page++)
        if (page == 0 || needs_saving(allocation, page))
            *APPEND(arena, array->pages) = (uint32_t)page;
    if (array->pages.count > count / 2)
        array->pages.count = 0;
    return array->pages.count ? (int64_t)array->pages.count * SNAPSHOT_PAGE_BYTES
                              : allocation->size;
}

/* Adds the allocation at the address to the arrays, if it is new, and returns its entry, or null. A
 * pointer may lie a little outside its allocation, as a pointer to the end does. */
static SavedArray *include_array_at(ScenarioWriter *writer, uint64_t address) {
    const Allocation *found = memory_nearest(writer->memory, address);
    if (!found ||
        address - found->address + ALLOCATION_UNIT / 2 >= (uint64_t)found->size + ALLOCATION_UNIT)
        return NULL;
    Span key = {.at = (const char *)&found->address, .length = sizeof found->address};
    const Name *known = names_find(&writer->addresses, key);
    if (known)
        return &writer->arrays.items[known->value];
    SavedArray added = {.allocation = found};
    writer->bytes += choose_pages(writer->errors->arena, &added);
    if (writer->arrays.count + writer->kernel->symbols.list.count +
                writer->kernel->parameters.count >=
            MAX_ARRAYS ||
        writer->bytes > MAX_ARRAY_BYTES)
        error_raise(writer->errors, (Span){0},
                    "its data is more than a scenario's limit of %s or of %s",
                    phrase_count(MAX_ARRAYS, "array").text, phrase_bytes(MAX_ARRAY_BYTES).text);
    names_set(&writer->addresses, writer->errors->arena, key, writer->arrays.count);
    SavedArray *array = APPEND(writer->errors->arena, writer->arrays);
    *array = added;
    return array;
}

/* Adds the allocations that any eight of these bytes point into. */
static void include_arrays_named_in(ScenarioWriter *writer, const uint8_t *bytes, int64_t size) {
    AddressRange bounds = memory_bounds(writer->memory);
    uint64_t lowest = bounds.address - ALLOCATION_UNIT,
             span = bounds.size + (uint64_t)2 * ALLOCATION_UNIT;
    for (int64_t at = 0; at + 8 <= size; at++)
        if (load_bits(bytes + at, 8) - lowest < span)
            include_array_at(writer, load_bits(bytes + at, 8));
}

/* PTX files that were compiled apart may each have a string constant of the same name. */
static bool has_duplicate_name(const Kernel *kernel, const Symbol *symbol) {
    EACH (const Symbol, other, kernel->symbols.list)
        if (other != symbol && strcmp(other->name, symbol->name) == 0)
            return true;
    return false;
}

static uint64_t argument_bits(const ScenarioWriter *writer, const Parameter *parameter) {
    return load_bits(writer->launch->parameters + parameter->offset, (int)MIN(parameter->bytes, 8));
}

/* A pointer such as `p - offset` lies anywhere below its array. The offset is probably another
 * argument, so we try each. If the pointer lies in no allocation, we also add the next one above.
 */
static void include_arrays_past_offsets(ScenarioWriter *writer, const Parameter *pointer) {
    const Memory *memory = writer->memory;
    uint64_t address = argument_bits(writer, pointer);
    const Allocation *nearest = memory_nearest(memory, address);
    if (!address || !nearest || address == nearest->address)
        return;
    EACH (const Parameter, offset, writer->kernel->parameters)
        if (!offset->is_pointer && !offset->is_aggregate && !is_float(offset->type))
            include_array_at(writer,
                             address + argument_bits(writer, offset) *
                                           type_bytes(pointer->element ? pointer->element : U8));
    const Allocation *above = memory_above(memory, address);
    if (above && !allocation_holds(nearest, address))
        include_array_at(writer, above->address);
}

/* The array is passed by value, since the list that holds it may move. */
static void include_arrays_named_by(ScenarioWriter *writer, SavedArray array) {
    const Allocation *allocation = array.allocation;
    if (array.pages.count == 0)
        include_arrays_named_in(writer, allocation->bytes, allocation->size);
    EACH (const uint32_t, page, array.pages)
        include_arrays_named_in(writer, allocation->bytes + (int64_t)*page * SNAPSHOT_PAGE_BYTES,
                                allocation_page_bytes(allocation, *page));
}

static void find_arrays(ScenarioWriter *writer) {
    const Kernel *kernel = writer->kernel;
    for (int i = 0; i < kernel->symbols.list.count; i++) {
        const Symbol *symbol = &kernel->symbols.list.items[i];
        const char *name = unused_name(
            writer, i == kernel->heap ? "heap" : demangle_variable(symbol->declared).text);
        SavedArray *array = symbol->space == SPACE_GLOBAL && !has_duplicate_name(kernel, symbol)
                                ? include_array_at(writer, writer->launch->addresses[i])
                                : NULL;
        if (array) {
            array->symbol = symbol;
            array->name = name;
            array->type = symbol_element(symbol);
        }
    }
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        SavedArray *array = parameter->bytes == 8
                                ? include_array_at(writer, argument_bits(writer, parameter))
                                : NULL;
        if (array && !array->name) {
            array->name = unused_name(writer, kernel_parameter_name(kernel, i).text);
            array->type = parameter->element;
        }
    }
    EACH (const Parameter, parameter, kernel->parameters)
        if (parameter->is_pointer)
            include_arrays_past_offsets(writer, parameter);
    include_arrays_named_in(writer, writer->launch->parameters, kernel->parameter_bytes);
    for (int i = 0; i < writer->arrays.count; i++)
        include_arrays_named_by(writer, writer->arrays.items[i]);
}

/* Returns the name of the file. */
static Phrase write_array(const ScenarioWriter *writer, const char *name, Type type, Bytes data) {
    Phrase file = phrase("%s-%012" PRIx64 ".npy", name, bytes_hash(type, data.at, data.size) >> 16);
    saved_files_add_array(writer->errors, writer->saving->session, file.text, type, data);
    return file;
}

/* The best guess at the type of the elements, among the types that a .npy file can hold. */
static Type type_for(const SavedArray *array) {
    Type type = element_type(array->type                      ? array->type
                             : array->allocation->name.length ? array->allocation->type
                                                              : U32);
    type = type == TF32                ? F32
           : type == BF16              ? U16
           : type >= B8 && type <= B64 ? (Type)(type - B8 + U8)
                                       : type;
    return type_bits(type) < 8 || array->allocation->size % type_bytes(type) ? U8 : type;
}

/* What is saved of `whole`, which has `unit` bytes for each page of the array. */
static Bytes saved_part(Arena *arena, const SavedArray *array, Bytes whole, size_t unit) {
    if (array->pages.count == 0)
        return whole;
    uint8_t *packed = arena_take(arena, array->pages.count, unit);
    for (int i = 0; i < array->pages.count; i++) {
        size_t from = array->pages.items[i] * unit;
        memcpy(packed + i * unit, whole.at + from, MIN(unit, whole.size - from));
    }
    return (Bytes){.at = packed, .size = array->pages.count * unit};
}

/* The name up to any character of `ends`, made safe for a path and for a scenario. */
static Phrase file_stem(const char *name, const char *ends) {
    Phrase stem = phrase("%.*s", (int)MIN(strcspn(name, ends), MAX_NAME_BYTES), name);
    for (char *at = stem.text; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '_');
    return stem;
}

static void add_array(ScenarioWriter *writer, SavedArray *array) {
    const Allocation *allocation = array->allocation;
    ArrayElement source = array_element_declared(writer->launch, writer->memory, SPACE_GLOBAL,
                                                 (int64_t)allocation->address, U8);
    if (source.declared.kind)
        array->type = debug_type_smallest_number(&source.declared);
    Type type = type_for(array);
    if (!array->name)
        array->name =
            unused_name(writer, source.declared.kind      ? file_stem(source.name.text, "").text
                                : allocation->name.length ? source.name.text
                                                          : "");
    Arena *scratch = arena_scratch(writer->errors->arena);
    Bytes data = saved_part(scratch, array, (Bytes){allocation->bytes, allocation->size},
                            SNAPSHOT_PAGE_BYTES);
    ADD(writer, "\n[array.%s]\nfile = %s\naddress = 0x%" PRIx64 "\n", array->name,
        write_array(writer, array->name, type, data).text, allocation->address);
    Bytes pages = {(const uint8_t *)array->pages.items, array->pages.count * sizeof(uint32_t)};
    if (pages.size)
        ADD(writer, "length = %" PRId64 "\npages = %s\n", allocation->size / type_bytes(type),
            write_array(writer, "pages", U32, pages).text);
    if (written_has_gaps(allocation)) {
        Bytes bits =
            saved_part(scratch, array, (Bytes){allocation->written, divide_up(allocation->size, 8)},
                       SNAPSHOT_PAGE_BYTES / 8);
        ADD(writer, "written = %s\n",
            allocation->written_count ? write_array(writer, "written", U8, bits).text : "no");
    }
    arena_free(scratch);
    if (array->symbol)
        ADD(writer, "symbol = %s\n", array->symbol->name);
}

static const char *structure_argument(ScenarioWriter *writer, int index) {
    const Parameter *parameter = &writer->kernel->parameters.items[index];
    const uint8_t *bytes = writer->launch->parameters + parameter->offset;
    const char *name = unused_name(writer, kernel_parameter_name(writer->kernel, index).text);
    Phrase file = write_array(writer, name, U8, (Bytes){bytes, parameter->bytes});
    ADD(writer, "\n[array.%s]\n; The bytes of a structure that is passed by value.\nfile = %s\n",
        name, file.text);
    return name;
}

static Phrase argument_text(ScenarioWriter *writer, int index) {
    const Parameter *parameter = &writer->kernel->parameters.items[index];
    uint64_t bits = argument_bits(writer, parameter);
    if (parameter->is_aggregate)
        return phrase("%s", structure_argument(writer, index));
    if (is_float(parameter->type)) {
        bool is_plain = isnormal(type_bits_to_double(parameter->type, bits)) || bits == 0;
        return is_plain ? type_bits_to_text(parameter->type, bits)
                        : phrase("0%c%0*" PRIX64, parameter->bytes == 8 ? 'd' : 'f',
                                 2 * (int)parameter->bytes, bits);
    }
    const SavedArray *array = parameter->bytes == 8 ? include_array_at(writer, bits) : NULL;
    if (array && array->allocation->address == bits)
        return phrase("%s", array->name);
    return (array || parameter->is_pointer) && bits <= INT64_MAX
               ? phrase("0x%" PRIx64, bits)
               : phrase("%" PRId64,
                        (int64_t)extend((Type)(S8 + lowest_bit(parameter->bytes)), bits));
}

/* Whether this is the kernel's first source location in a file that could be read. */
static bool is_first_line_of_file(const Kernel *kernel, const SourceLocation *source_line) {
    for (const SourceLocation *next = source_line;
         source_line->text.source && next > kernel->source_lines.items; next--)
        if (next[-1].text.source && strcmp(next[-1].file, source_line->file) == 0)
            return false;
    return source_line->text.source;
}

/* The copy of a source file must keep its name, by which the PTX finds it. So the PTX and its
 * sources go in a subfolder, where they cannot clash with a file of the user's. */
static Phrase code_folder(const ScenarioWriter *writer) {
    uint64_t hash = 0;
    for (int i = 0; i < writer->saving->text_count; i++)
        hash = bytes_hash(hash, writer->saving->texts[i].at, writer->saving->texts[i].length);
    EACH (const SourceLocation, source_line, writer->kernel->source_lines)
        if (is_first_line_of_file(writer->kernel, source_line))
            hash = bytes_hash(hash, source_line->text.source->text,
                              strlen(source_line->text.source->text));
    return phrase("code-%012" PRIx64, hash >> 16);
}

static void add_code(ScenarioWriter *writer) {
    const SaveRequest *saving = writer->saving;
    Phrase folder = code_folder(writer);
    for (int i = 0; i < saving->text_count; i++) {
        Span text = saving->texts[i];
        Phrase file = phrase("%s/%s-%d.ptx", folder.text,
                             file_stem(path_name(text.source->name), ". ").text, i + 1);
        saved_files_add_code(writer->errors, saving->session, file.text, text);
        ADD(writer, "%s%s", i == 0 ? "file = " : i == 1 ? "\nlink = " : ", ", file.text);
    }
    EACH (const SourceLocation, source_line, writer->kernel->source_lines)
        if (is_first_line_of_file(writer->kernel, source_line))
            saved_files_add_code(writer->errors, saving->session,
                                 phrase("%s/%s", folder.text, source_line->file).text,
                                 span_of(source_line->text.source));
}

/* Information that is too long for a scenario to read is not saved. */
static void add_debug_info(ScenarioWriter *writer) {
    const DebugInfo *info = debug_source_info(writer->kernel->debug);
    if (!info || info->text.length > MAX_FILE_BYTES)
        return;
    Phrase file =
        phrase("code-%012" PRIx64 ".debug", bytes_hash(0, info->text.at, info->text.length) >> 16);
    saved_files_add_code(writer->errors, writer->saving->session, file.text, info->text);
    ADD(writer, "debug_info = %s\n", file.text);
}

/* A listing that is too long for a scenario to read is not saved, and must be made again. */
static void add_listing(ScenarioWriter *writer, Span listing) {
    Phrase file =
        phrase("code-%012" PRIx64 ".sass", bytes_hash(0, listing.at, listing.length) >> 16);
    bool is_kept = listing.length <= MAX_FILE_BYTES;
    if (is_kept)
        saved_files_add_code(writer->errors, writer->saving->session, file.text, listing);
    ADD(writer, "machine_code = %s\n", is_kept ? file.text : "yes");
}

static void add_kernel(ScenarioWriter *writer, const char *arguments) {
    const Launch *launch = writer->launch;
    ADD(writer, "%s", "\n[kernel]\n");
    add_code(writer);
    ADD(writer, "\nentry = %.*s\n", writer->kernel->entry.length, writer->kernel->entry.at);
    add_debug_info(writer);
    ADD(writer, "blocks = %" PRId64 ", %" PRId64 ", %" PRId64 "\n", launch->blocks[0],
        launch->blocks[1], launch->blocks[2]);
    ADD(writer, "threads = %" PRId64 ", %" PRId64 ", %" PRId64 "\n", launch->threads[0],
        launch->threads[1], launch->threads[2]);
    ADD(writer, "args = %s\nregisters = %" PRId64 "\nshared_bytes = %" PRId64 "\n", arguments,
        launch->registers, launch->shared_bytes);
    if (writer->saving->listing.at)
        add_listing(writer, writer->saving->listing);
    if (launch->is_cooperative)
        ADD(writer, "cooperative = %s\n", "yes");
    if (launch->stack_bytes != DEFAULT_STACK_BYTES)
        ADD(writer, "stack_bytes = %" PRId64 "\n", launch->stack_bytes);
    if (launch->max_instructions != DEFAULT_MAX_INSTRUCTIONS)
        ADD(writer, "max_instructions = %" PRId64 "\n", launch->max_instructions);
}

/* The caches see local memory in the window of shared memory. */
static void add_device_state(ScenarioWriter *writer) {
    const Device *device = writer->saving->device;
    Arena *arena = writer->errors->arena;
    LIST(AddressRange) ranges = {0};
    if (thread_local_bytes(writer->launch))
        *APPEND(arena, ranges) =
            (AddressRange){.address = space_window(SPACE_SHARED),
                           .size = space_window(SPACE_LOCAL) - space_window(SPACE_SHARED)};
    EACH (const SavedArray, array, writer->arrays)
        *APPEND(arena, ranges) = allocation_range(array->allocation);
    L2Lines lines = l2_contents_list(arena, device, ranges.items, ranges.count);
    ADD(writer, "start_cycle = %" PRId64 "\n", device->persistent->clock);
    Bytes data = {(const uint8_t *)lines.items, lines.count * sizeof *lines.items};
    if (data.size)
        ADD(writer, "l2_lines = %s\n", write_array(writer, "l2", U64, data).text);
}

void launch_saving_write(ErrorContext *errors, void *context) {
    SaveRequest *saving = context;
    ScenarioWriter writer = {.errors = errors,
                             .saving = saving,
                             .memory = &saving->device->memory,
                             .launch = saving->launch,
                             .kernel = saving->launch->kernel,
                             .text = ""};
    const Kernel *kernel = writer.kernel;
    ADD(&writer, "[scenario]\ntitle = %s, launch %" PRId64 "\n\n%s", kernel->name, saving->number,
        saving->session->gpu_section);
    find_arrays(&writer);
    EACH (SavedArray, array, writer.arrays)
        add_array(&writer, array);
    const char *arguments = "";
    for (int i = 0; i < kernel->parameters.count; i++)
        arguments = arena_format(errors->arena, "%s%s%s", arguments, i ? ", " : "",
                                 argument_text(&writer, i).text);
    add_kernel(&writer, arguments);
    add_device_state(&writer);
    Phrase plain = demangle_plain(kernel->entry);
    const char *colon = strrchr(plain.text, ':');
    saving->name = arena_format(errors->arena, "%04" PRId64 "-%s.ini", saving->number,
                                file_stem(colon ? colon + 1 : plain.text, "").text);
    saved_files_add_scenario(errors, saving->session, saving->name, writer.text);
}

/* [kernel] is the last section. */
void launch_saving_add_results(ErrorContext *errors, const Session *session, const char *name,
                               const Results *results) {
    Span profile = span_literal(saved_profile_text(errors->arena, results));
    Phrase file = phrase("profile-%012" PRIx64 ".json",
                         bytes_hash(0, profile.at, profile.length) >> 16),
           lines = phrase("profile = %s\n", file.text);
    saved_files_add_code(errors, session, file.text, profile);
    if (results->is_estimated)
        phrase_add(&lines, "estimated_cycles = %" PRId64 "\n", results->totals.cycles);
    saved_files_extend_scenario(errors, session, name, lines.text);
}
