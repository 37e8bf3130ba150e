/* Each array keeps its address, so the pointers inside the data stay true. The arrays are the
 * allocations that the kernel can come to: its variables, what its arguments point into, and what
 * those point into in turn. Any eight bytes that look like such an address count.
 *
 * Data and code go in files and folders that are named after their contents, so launches share
 * them. */
#include "cuda/session/launch_saving.h"

#include "cuda/session/saved_files.h"
#include "gpu/written.h"
#include "scenario/data/npy.h"
#include "simt/address_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const Allocation *allocation;
    const Symbol *symbol; /* or null */
    const char *name;
    Type type;
} SavedArray;

typedef struct {
    ErrorContext *errors;
    const SaveRequest *saving;
    const Launch *launch;
    const Kernel *kernel;
    LIST(SavedArray) arrays;
    Names addresses, names;
    int64_t bytes;
    char *text; /* of the scenario */
} Saver;

#define ADD(saver, format, ...)                                                                    \
    ((saver)->text = arena_format((saver)->errors->arena, "%s" format, (saver)->text, __VA_ARGS__))

static const char *unused_name(Saver *saver, const char *wanted) {
    Phrase base = phrase("%.30s", span_is_name(span_literal(wanted)) ? wanted : "data"),
           name = base;
    for (int count = 2; names_find(&saver->names, span_literal(name.text)); count++)
        name = phrase("%s_%d", base.text, count);
    const char *kept = arena_format(saver->errors->arena, "%s", name.text);
    names_set(&saver->names, saver->errors->arena, span_literal(kept), 0);
    return kept;
}

/* A pointer may lie a little outside its array, as one to its end does. */
static SavedArray *reach(Saver *saver, uint64_t address) {
    const Allocation *found = memory_nearest(saver->saving->memory, address);
    if (!found ||
        address - found->address + ALLOCATION_UNIT / 2 >= (uint64_t)found->size + ALLOCATION_UNIT)
        return NULL;
    Span key = {NULL, (const char *)&found->address, sizeof found->address};
    const Name *known = names_find(&saver->addresses, key);
    if (known)
        return &saver->arrays.items[known->value];
    saver->bytes += found->size;
    if (saver->arrays.count + saver->kernel->symbols.list.count + saver->kernel->parameters.count >=
            MAX_ARRAYS ||
        saver->bytes > MAX_ARRAY_BYTES)
        error_raise(saver->errors, (Span){0},
                    "its data is more than a scenario's limit of %s or of %s",
                    phrase_count(MAX_ARRAYS, "array").text, phrase_bytes(MAX_ARRAY_BYTES).text);
    names_set(&saver->addresses, saver->errors->arena, key, saver->arrays.count);
    SavedArray *array = APPEND(saver->errors->arena, saver->arrays);
    array->allocation = found;
    return array;
}

static void reach_from(Saver *saver, const uint8_t *bytes, int64_t size) {
    const Memory *memory = saver->saving->memory;
    if (memory->count == 0)
        return;
    const Allocation *last = memory->allocations[memory->count - 1];
    uint64_t lowest = memory->allocations[0]->address - ALLOCATION_UNIT,
             span = last->address + last->size + ALLOCATION_UNIT - lowest;
    for (int64_t at = 0; at + 8 <= size; at++)
        if (load_bits(bytes + at, 8) - lowest < span)
            reach(saver, load_bits(bytes + at, 8));
}

/* Texts that were compiled apart may each have a string of the same name. */
static bool has_namesake(const Kernel *kernel, const Symbol *symbol) {
    EACH (const Symbol, other, kernel->symbols.list)
        if (other != symbol && strcmp(other->name, symbol->name) == 0)
            return true;
    return false;
}

static uint64_t argument_bits(const Saver *saver, const Parameter *parameter) {
    return load_bits(saver->launch->parameters + parameter->offset, (int)MIN(parameter->bytes, 8));
}

/* A pointer such as `p - offset` lies anywhere below its array. Its offset is probably another
 * argument, and if the pointer lies in no array, the next one above is a candidate too. */
static void reach_past_offsets(Saver *saver, const Parameter *pointer) {
    const Memory *memory = saver->saving->memory;
    uint64_t address = argument_bits(saver, pointer);
    const Allocation *nearest = memory_nearest(memory, address);
    if (!address || !nearest || address == nearest->address)
        return;
    EACH (const Parameter, offset, saver->kernel->parameters)
        if (!offset->is_pointer && !offset->is_aggregate && !is_float(offset->type))
            reach(saver, address + argument_bits(saver, offset) *
                                       type_bytes(pointer->element ? pointer->element : U8));
    int above = 0;
    while (above < memory->count && memory->allocations[above]->address < address)
        above++;
    if (above < memory->count && !allocation_holds(nearest, address))
        reach(saver, memory->allocations[above]->address);
}

static void find_arrays(Saver *saver) {
    const Kernel *kernel = saver->kernel;
    for (int i = 0; i < kernel->symbols.list.count; i++) {
        const Symbol *symbol = &kernel->symbols.list.items[i];
        const char *name = unused_name(
            saver, i == kernel->heap ? "heap" : demangle_variable(symbol->declared).text);
        SavedArray *array = symbol->space == SPACE_GLOBAL && !has_namesake(kernel, symbol)
                                ? reach(saver, saver->launch->addresses[i])
                                : NULL;
        if (array)
            *array = (SavedArray){array->allocation, symbol, name, symbol_element(symbol)};
    }
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        SavedArray *array =
            parameter->bytes == 8 ? reach(saver, argument_bits(saver, parameter)) : NULL;
        if (array && !array->name)
            *array = (SavedArray){array->allocation, NULL,
                                  unused_name(saver, kernel_parameter_name(kernel, i).text),
                                  parameter->element};
    }
    EACH (const Parameter, parameter, kernel->parameters)
        if (parameter->is_pointer)
            reach_past_offsets(saver, parameter);
    reach_from(saver, saver->launch->parameters, kernel->parameter_bytes);
    for (int i = 0; i < saver->arrays.count; i++)
        reach_from(saver, saver->arrays.items[i].allocation->bytes,
                   saver->arrays.items[i].allocation->size);
}

/* Returns the name of the file. */
static Phrase write_array(const Saver *saver, const char *name, Type type, Bytes data) {
    Phrase file = phrase("%s-%012" PRIx64 ".npy", name, bytes_hash(type, data.at, data.size) >> 16);
    saved_files_add_array(saver->errors, saver->saving->session, file.text, type, data);
    return file;
}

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

static void add_array(Saver *saver, SavedArray *array) {
    const Allocation *allocation = array->allocation;
    Type type = type_for(array);
    if (!array->name)
        array->name = unused_name(
            saver, allocation->name.length ? demangle_variable(allocation->name).text : "");
    Phrase file =
        write_array(saver, array->name, type, (Bytes){allocation->bytes, allocation->size});
    ADD(saver, "\n[array.%s]\nfile = %s\naddress = 0x%" PRIx64 "\n", array->name, file.text,
        allocation->address);
    if (written_has_gaps(allocation)) {
        Bytes bits = {allocation->written, divide_up(allocation->size, 8)};
        ADD(saver, "written = %s\n",
            allocation->written_count ? write_array(saver, "written", U8, bits).text : "no");
    }
    if (array->symbol)
        ADD(saver, "symbol = %s\n", array->symbol->name);
}

static const char *structure_argument(Saver *saver, int index) {
    const Parameter *parameter = &saver->kernel->parameters.items[index];
    const uint8_t *bytes = saver->launch->parameters + parameter->offset;
    const char *name = unused_name(saver, kernel_parameter_name(saver->kernel, index).text);
    Phrase file = write_array(saver, name, U8, (Bytes){bytes, parameter->bytes});
    ADD(saver, "\n[array.%s]\n; The bytes of a structure that is passed by value.\nfile = %s\n",
        name, file.text);
    return name;
}

static Phrase argument_text(Saver *saver, int index) {
    const Parameter *parameter = &saver->kernel->parameters.items[index];
    uint64_t bits = argument_bits(saver, parameter);
    if (parameter->is_aggregate)
        return phrase("%s", structure_argument(saver, index));
    if (is_float(parameter->type)) {
        bool is_plain = isnormal(type_bits_to_double(parameter->type, bits)) || bits == 0;
        return is_plain ? type_bits_to_text(parameter->type, bits)
                        : phrase("0%c%0*" PRIX64, parameter->bytes == 8 ? 'd' : 'f',
                                 2 * (int)parameter->bytes, bits);
    }
    const SavedArray *array = parameter->bytes == 8 ? reach(saver, bits) : NULL;
    if (array && array->allocation->address == bits)
        return phrase("%s", array->name);
    return (array || parameter->is_pointer) && bits <= INT64_MAX
               ? phrase("0x%" PRIx64, bits)
               : phrase("%" PRId64,
                        (int64_t)extend((Type)(S8 + lowest_bit(parameter->bytes)), bits));
}

/* As much of a name as is safe in a path and in a scenario. */
static Phrase file_stem(const char *name, const char *ends) {
    Phrase stem = phrase("%.*s", (int)MIN(strcspn(name, ends), MAX_NAME_BYTES), name);
    for (char *at = stem.text; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '_');
    return stem;
}

/* Whether this is the first line of the kernel from a readable source file of that name. */
static bool starts_source(const Kernel *kernel, const SourceLocation *source_line) {
    for (const SourceLocation *next = source_line;
         source_line->text.source && next > kernel->source_lines.items; next--)
        if (next[-1].text.source && strcmp(next[-1].file, source_line->file) == 0)
            return false;
    return source_line->text.source;
}

/* A copy of a source keeps its name, by which the PTX finds it. So the PTX and its sources get a
 * folder of their own, where they meet no file of the user's. */
static Phrase code_folder(const Saver *saver) {
    uint64_t hash = 0;
    for (int i = 0; i < saver->saving->text_count; i++)
        hash = bytes_hash(hash, saver->saving->texts[i].at, saver->saving->texts[i].length);
    EACH (const SourceLocation, source_line, saver->kernel->source_lines)
        if (starts_source(saver->kernel, source_line))
            hash = bytes_hash(hash, source_line->text.source->text,
                              strlen(source_line->text.source->text));
    return phrase("code-%012" PRIx64, hash >> 16);
}

static void add_code(Saver *saver) {
    const SaveRequest *saving = saver->saving;
    Phrase folder = code_folder(saver);
    for (int i = 0; i < saving->text_count; i++) {
        Span text = saving->texts[i];
        Phrase file = phrase("%s/%s-%d.ptx", folder.text,
                             file_stem(path_name(text.source->name), ". ").text, i + 1);
        saved_files_add_code(saver->errors, saving->session, file.text, text);
        ADD(saver, "%s%s", i == 0 ? "file = " : i == 1 ? "\nlink = " : ", ", file.text);
    }
    EACH (const SourceLocation, source_line, saver->kernel->source_lines)
        if (starts_source(saver->kernel, source_line))
            saved_files_add_code(saver->errors, saving->session,
                                 phrase("%s/%s", folder.text, source_line->file).text,
                                 span_of(source_line->text.source));
}

/* One that is too long to be read as a file has to be made again. */
static void add_listing(Saver *saver, Span listing) {
    Phrase file =
        phrase("code-%012" PRIx64 ".sass", bytes_hash(0, listing.at, listing.length) >> 16);
    bool is_kept = listing.length <= MAX_FILE_BYTES;
    if (is_kept)
        saved_files_add_code(saver->errors, saver->saving->session, file.text, listing);
    ADD(saver, "machine_code = %s\n", is_kept ? file.text : "yes");
}

static void add_kernel(Saver *saver, const char *arguments) {
    const Launch *launch = saver->launch;
    ADD(saver, "%s", "\n[kernel]\n");
    add_code(saver);
    ADD(saver, "\nentry = %.*s\n", saver->kernel->entry.length, saver->kernel->entry.at);
    ADD(saver, "blocks = %" PRId64 ", %" PRId64 ", %" PRId64 "\n", launch->blocks[0],
        launch->blocks[1], launch->blocks[2]);
    ADD(saver, "threads = %" PRId64 ", %" PRId64 ", %" PRId64 "\n", launch->threads[0],
        launch->threads[1], launch->threads[2]);
    ADD(saver, "args = %s\nregisters = %" PRId64 "\nshared_bytes = %" PRId64 "\n", arguments,
        launch->registers, launch->shared_bytes);
    if (saver->saving->listing.at)
        add_listing(saver, saver->saving->listing);
    if (launch->is_cooperative)
        ADD(saver, "cooperative = %s\n", "yes");
    if (launch->stack_bytes != DEFAULT_STACK_BYTES)
        ADD(saver, "stack_bytes = %" PRId64 "\n", launch->stack_bytes);
    if (launch->max_instructions != DEFAULT_MAX_INSTRUCTIONS)
        ADD(saver, "max_instructions = %" PRId64 "\n", launch->max_instructions);
}

void launch_saving_write(ErrorContext *errors, void *context) {
    SaveRequest *saving = context;
    Saver saver = {errors, saving, saving->launch, saving->launch->kernel, .text = ""};
    const Kernel *kernel = saver.kernel;
    ADD(&saver, "[scenario]\ntitle = %s, launch %" PRId64 "\n\n%s", kernel->name, saving->number,
        saving->session->gpu_section);
    find_arrays(&saver);
    EACH (SavedArray, array, saver.arrays)
        add_array(&saver, array);
    const char *arguments = "";
    for (int i = 0; i < kernel->parameters.count; i++)
        arguments = arena_format(errors->arena, "%s%s%s", arguments, i ? ", " : "",
                                 argument_text(&saver, i).text);
    add_kernel(&saver, arguments);
    Phrase plain = demangle_plain(kernel->entry);
    const char *colon = strrchr(plain.text, ':');
    saving->name = arena_format(errors->arena, "%04" PRId64 "-%s.ini", saving->number,
                                file_stem(colon ? colon + 1 : plain.text, "").text);
    saved_files_add_scenario(errors, saving->session, saving->name, saver.text);
}
