// The functions that the C code calls. Emscripten links this file into the module.
addToLibrary({
    web_show_progress__deps: ["$UTF8ToString"],
    web_show_progress: text => Module["showProgress"](UTF8ToString(text)),
    // A page can start no program. 52 is ENOSYS.
    posix_spawnp: () => 52,
});
