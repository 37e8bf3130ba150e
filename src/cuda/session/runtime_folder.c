#include "cuda/session/runtime_folder.h"

#include "base/bits.h"
#include "host/loaded_code.h"
#include "host/this_process.h"

#include <stdlib.h>

/* From libiberty: where `prefix` is if the program has been moved away from `bin_prefix`. */
char *make_relative_prefix(const char *program, const char *bin_prefix, const char *prefix);

/* It lies beside our program in a build folder, or where `make install` has put it. */
const char *runtime_folder(ErrorContext *errors) {
    const char *program = loaded_code_program(errors->arena);
    char *moved = program ? make_relative_prefix(program, BINDIR "/", RUNTIMEDIR "/") : NULL;
    const char *const places[] = {
        program ? arena_format(errors->arena, "%.*sruntime", (int)(path_name(program) - program),
                               program)
                : RUNTIMEDIR,
        arena_format(errors->arena, "%s", moved ? moved : RUNTIMEDIR), RUNTIMEDIR};
    free(moved);
    for (size_t i = 0; i < COUNT(places); i++)
        if (this_process_may_read(arena_format(errors->arena, "%s/libcudart.so.13", places[i])))
            return places[i];
    error_raise(errors, (Span){0}, "Warploom's CUDA runtime is not in '%s'; install Warploom again",
                places[1]);
}
