#include "debug/debug_info.h"

#include <ctype.h>

enum { HASH_DIGITS = 8 };

const DebugInfo *debug_source_info(const DebugSource *source) {
    if (!source)
        return NULL;
    return source->info || !source->load ? source->info : source->load(source->context);
}

static bool starts_hash(Span name, int at) {
    for (int i = at; i < at + HASH_DIGITS; i++)
        if (i >= name.length || !isxdigit((unsigned char)name.at[i]))
            return false;
    return true;
}

uint64_t debug_name_key(Span name) {
    bool has_hashes = span_find(name, "_INTERNAL_") || span_find(name, "_GLOBAL__N_");
    uint64_t key = 0;
    for (int at = 0; at < name.length; at++) {
        key = hash_mix(key, (unsigned char)name.at[at]);
        if (has_hashes && name.at[at] == '_' && starts_hash(name, at + 1))
            at += HASH_DIGITS;
    }
    return key;
}

const DebugScope *debug_function_named(const DebugInfo *info, Span name) {
    return info ? int_map_get(&info->functions, debug_name_key(name)) : NULL;
}

const DebugType *debug_symbol_type(const DebugInfo *info, Span name) {
    return info ? int_map_get(&info->symbol_types, debug_name_key(name)) : NULL;
}

const DebugVariable *debug_parameter(const DebugScope *function, int index) {
    for (int i = 0; function && i < function->variables.count; i++)
        if (function->variables.items[i].is_parameter && index-- == 0)
            return &function->variables.items[i];
    return NULL;
}
