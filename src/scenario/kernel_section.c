#include "scenario/kernel_section.h"

#include "debug/text_form.h"
#include "frontend/ptx/module.h"
#include "host/source.h"
#include "scenario/code_file.h"
#include "scenario/machine_code.h"
#include "scenario/submission.h"
#include "simt/refusal.h"
#include "toolkit/cubin.h"

static void parse_size(ErrorContext *errors, const Setting *setting, const Names *params,
                       int64_t most, int64_t size[3]) {
    size[0] = size[1] = size[2] = 1;
    Span rest = setting ? setting->value : (Span){0};
    for (int axis = 0; rest.at; axis++) {
        if (axis == 3)
            error_raise(errors, rest, "%s has at most three sizes: x, y, z", setting->key->name);
        if (axis > 0 && *rest.at == '0')
            error_raise(
                errors, rest,
                "a comma separates x, y and z; write no comma between thousands, and no decimal "
                "comma");
        size[axis] =
            expr_in_range(errors, span_cut(&rest, ","), params, setting->key->name, 1, most);
        if (volume(size) > most)
            error_raise(errors, setting->value, "there are more %s than the limit of %s",
                        setting->key->name, phrase_number(most).text);
    }
}

static int64_t number_or(ErrorContext *errors, const Setting *setting, const Names *params,
                         int64_t low, int64_t high, int64_t otherwise) {
    return setting ? expr_in_range(errors, setting->value, params, setting->key->name, low, high)
                   : otherwise;
}

/* A scenario's kernel counts as having opted in to all the shared memory that it is given. */
static void check_fit(ErrorContext *errors, const Launch *launch, const Setting *const *keys) {
    static const KeyKind causes[] = {[REFUSAL_BLOCK] = KEY_THREADS,
                                     [REFUSAL_GRID] = KEY_BLOCKS,
                                     [REFUSAL_BOUNDS] = KEY_THREADS,
                                     [REFUSAL_REGISTERS] = KEY_REGISTERS,
                                     [REFUSAL_SHARED] = KEY_SHARED_BYTES,
                                     [REFUSAL_COOPERATIVE] = KEY_BLOCKS,
                                     [REFUSAL_UNCOOPERATIVE] = KEY_COOPERATIVE};
    Refusal refusal = launch_refusal(launch, true);
    if (refusal.kind)
        error_raise(errors,
                    refusal.place.at ? refusal.place
                                     : setting_value_or(keys[causes[refusal.kind]], launch->place),
                    "%s", refusal.reason.text);
}

/* The value of a key about a PTX file, such as `entry`. If a later layer replaces the file with
 * `code`, such keys of the earlier layers no longer apply. */
static Span module_key(const LastSettings *last, KeyKind kind) {
    bool applies = last->of[KEY_FILE] || last->layer_of[kind] >= last->layer_of[KEY_CODE];
    return setting_value_or(applies ? last->of[kind] : NULL, (Span){0});
}

static CodeFile read_code(ErrorContext *errors, Scenario *scenario, Span path,
                          Compilation compilation) {
    CodeFile file = code_file_read(errors, path, compilation);
    *APPEND(errors->arena, scenario->inputs) = file.source;
    return file;
}

/* Reads the files that `link` names. Returns all the PTX texts, the kernel's own first. */
static const Span *add_linked_texts(ErrorContext *errors, Scenario *scenario, Span paths,
                                    PtxModuleText *text) {
    LIST(Span) texts = {0};
    *APPEND(errors->arena, texts) = text->text;
    while (paths.length) {
        Span path = span_cut(&paths, ",");
        if (texts.count > MAX_LINKED_FILES ||
            !path_has_ending(span_string(errors->arena, path), ".ptx"))
            error_raise(errors, path, "'link' takes up to %d .ptx files, with commas between",
                        MAX_LINKED_FILES);
        Span linked = read_code(errors, scenario, path, (Compilation){0}).text;
        *APPEND(errors->arena, texts) = linked;
    }
    text->linked = texts.items + 1;
    text->linked_count = texts.count - 1;
    return texts.items;
}

static const DebugInfo *read_debug_info(ErrorContext *errors, Scenario *scenario, Span path) {
    if (!path.length)
        return NULL;
    const Source *source = source_read(errors, path);
    *APPEND(errors->arena, scenario->inputs) = source;
    return debug_text_read(errors, span_of(source));
}

static void read_launch_keys(ErrorContext *errors, const Setting *const *keys, const Names *params,
                             Launch *launch) {
    parse_size(errors, keys[KEY_THREADS], params, 1 << 20, launch->threads);
    parse_size(errors, keys[KEY_BLOCKS], params, MAX_BLOCKS, launch->blocks);
    launch->registers = number_or(errors, keys[KEY_REGISTERS], params, 0, 1 << 20, 0);
    launch->shared_bytes =
        number_or(errors, keys[KEY_SHARED_BYTES], params, 0, MAX_SHARED_BYTES, 0);
    launch->max_instructions = number_or(errors, keys[KEY_MAX_INSTRUCTIONS], params, 1, INT64_MAX,
                                         DEFAULT_MAX_INSTRUCTIONS);
    launch->stack_bytes = round_up(
        number_or(errors, keys[KEY_STACK_BYTES], params, 0, MAX_STACK_BYTES, DEFAULT_STACK_BYTES),
        FRAME_ALIGNMENT);
    launch->output_bytes = DEFAULT_OUTPUT_BYTES;
    launch->may_sync_grid = true;
    launch->is_cooperative = setting_is_yes(errors, keys[KEY_COOPERATIVE]);
}

static void read_saved_keys(ErrorContext *errors, const Setting *const *keys, Scenario *scenario) {
    const Names *params = &scenario->params.values;
    scenario->start_cycle = number_or(errors, keys[KEY_START_CYCLE], params, 0, NEVER / 4, 0);
    scenario->estimated_cycles = number_or(errors, keys[KEY_ESTIMATED_CYCLES], params, 0, NEVER, 0);
    if (keys[KEY_PROFILE] && keys[KEY_PROFILE]->value.length)
        scenario->profile_path = path_resolve(errors->arena, keys[KEY_PROFILE]->value);
    if (keys[KEY_L2_LINES] && keys[KEY_L2_LINES]->value.length)
        scenario->l2_lines =
            data_file_open(errors, keys[KEY_L2_LINES]->value, (ArrayShape){.type = U64});
}

/* Null if the kernel runs as PTX. */
static const Setting *machine_code_setting(ErrorContext *errors, const Scenario *scenario,
                                           const LastSettings *last, const Setting *substitute) {
    const Setting *const *keys = last->of;
    const Setting *machine_code =
        module_key(last, KEY_MACHINE_CODE).at ? keys[KEY_MACHINE_CODE] : NULL;
    if (machine_code && (substitute || keys[KEY_MODEL]) && span_find(machine_code->value, "."))
        error_raise(errors, machine_code->value,
                    "a listing is of one kernel, so with a model or a submission say 'yes'");
    /* The empty kernel that validates a task is in the short form, which has no SASS. The tools
     * must still be there for the submissions. */
    if (substitute && substitute->key->kind == KEY_CODE) {
        if (machine_code && setting_is_yes(errors, machine_code))
            submission_require_assembler(errors, machine_code->value, &scenario->gpu);
        machine_code = NULL;
    }
    return machine_code;
}

void kernel_section_build(ErrorContext *errors, Scenario *scenario, const LastSettings *last,
                          Symbols variables, const Setting *substitute, const char *nvcc_flags) {
    const Setting *const *keys = last->of;
    const Setting *code = substitute       ? substitute
                          : keys[KEY_CODE] ? keys[KEY_CODE]
                                           : keys[KEY_FILE];
    const Names *params = &scenario->params.values;
    Launch *launch = &scenario->launch;
    if (!code)
        error_raise(errors, span_of(scenario->document->source),
                    "this scenario has no kernel: it needs [kernel] with 'code' or 'file'");
    launch->place = code->name;
    read_launch_keys(errors, keys, params, launch);
    read_saved_keys(errors, keys, scenario);
    PtxModuleText text = {.text = code->value,
                          .line = code->line,
                          .place = code->name,
                          .constants = params,
                          .variables = variables};
    Compilation compilation = {.flags = nvcc_flags,
                               .capability = gpu_capability(&scenario->gpu),
                               .headers =
                                   submission_headers(errors, keys[KEY_HEADERS], &scenario->inputs),
                               .is_submission = substitute && substitute->key->kind == KEY_FILE};
    if (compilation.is_submission) {
        submission_refuse_link(errors, scenario, keys[KEY_FILE], code->value.at);
        text.quotable = submission_quotable(errors->arena, code->value.at, &compilation.headers);
    }
    CodeFile file = {0};
    if (code->key->kind != KEY_CODE) {
        file = read_code(errors, scenario, code->value, compilation);
        text.text = file.text;
        text.compiler_log = file.compiler_log;
        text.debug = file.debug;
        scenario->is_compiled = file.compiler_log;
        text.line = 1;
    }
    if (!substitute && !file.compiler_log)
        text.debug.info = read_debug_info(errors, scenario, module_key(last, KEY_DEBUG_INFO));
    const Span *texts = add_linked_texts(errors, scenario, module_key(last, KEY_LINK), &text);
    scenario->code = text.text;
    const PtxModule *module = ptx_module_parse(errors, &text);
    Span entry = module_key(last, KEY_ENTRY), args = module_key(last, KEY_ARGS);
    if (ptx_module_is_short_form(module) && (substitute || keys[KEY_MODEL]))
        entry = args = (Span){0};
    if (ptx_module_is_short_form(module) && (entry.length || args.length))
        error_raise(errors, entry.length ? entry : args,
                    "'entry' and 'args' are for a PTX module; the short form names its arrays and "
                    "parameters directly");
    if (compilation.is_submission && !ptx_module_is_short_form(module))
        entry = submission_entry(errors, scenario, module,
                                 &(TaskKernel){.entry = entry,
                                               .args = args,
                                               .starter = keys[KEY_FILE],
                                               .compilation = compilation,
                                               .place = code->value});
    const Setting *machine_code = machine_code_setting(errors, scenario, last, substitute);
    const Kernel *ptx = ptx_module_kernel(errors, module, entry);
    /* Only the PTX of a build with -G has the variables. */
    if (ptx->is_debug_build && file.compiler_log && !compilation.is_submission)
        machine_code = NULL;
    const Kernel *kernel = launch->kernel = machine_code_choose(
        errors, machine_code, &scenario->gpu, ptx, texts, 1 + text.linked_count, &scenario->inputs);
    if (!keys[KEY_REGISTERS])
        launch->registers =
            MIN(kernel->sass ? kernel->sass->registers : cubin_registers(file.cubin, kernel->entry),
                scenario->gpu.limits.thread_registers);
    arrays_adopt(errors->arena, &scenario->arrays, launch->kernel);
    scenario->arguments =
        arguments_parse(errors, args, code->name, launch->kernel, &scenario->arrays, params);
    check_fit(errors, launch, keys);
}
