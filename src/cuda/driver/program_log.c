#include "cuda/driver/program_log.h"

#include "cuda/driver/context.h"
#include "cuda/driver/page_guards.h"
#include "host/allocation.h"

enum { MAX_SITE_FRAMES = 48, MAX_FINDINGS = 100000 };

/* The lock of the page guards serves here too. A trap writes to the log, and a write asks the
 * guards, so two locks would be taken in both orders. */
static Arena arena;
static Names sites; /* by the bytes of their return addresses */
static TimelineBuffer buffer;
static int process, findings;

static void check_written(bool is_written) {
    if (!is_written)
        session_refuse(&cuda_context.session,
                       "the temporary folder is full; set TMPDIR to another");
}

/* Our cuBLAS and cuRAND lie in one folder with the runtime. */
static bool may_be_users(const char *binary, const char *our_library) {
    return binary && strncmp(binary, our_library, path_name(our_library) - our_library) != 0 &&
           strncmp(binary, "/usr/lib", 8) != 0 && strncmp(binary, "/lib", 4) != 0;
}

static CallSite add_site(void *const *addresses, int count) {
    CallSite site = ++cuda_context.session.control->call_sites;
    if (site > MAX_CALL_SITES)
        return 0;
    Arena scratch = allocation_arena();
    const char *our_library = loaded_code_call_site(&scratch, &cuda_context).binary;
    HostCallSite *frames = NEW(&scratch, HostCallSite, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        frames[kept] = loaded_code_call_site(&scratch, addresses[i]);
        kept += may_be_users(frames[kept].binary, our_library);
    }
    check_written(call_sites_append(&cuda_context.session, site, frames, kept));
    arena_free(&scratch);
    return site;
}

CallSite program_log_site(const void *innermost) {
    if (!cuda_context.session.folder)
        return 0;
    void *addresses[MAX_SITE_FRAMES] = {(void *)innermost};
    int count = 1 + loaded_code_backtrace(addresses + 1, MAX_SITE_FRAMES - 1);
    size_t size = count * sizeof *addresses;
    page_guards_lock();
    arena.on_out_of_memory = cuda_context.arena.on_out_of_memory;
    const Name *known = names_find(&sites, (Span){.at = (char *)addresses, .length = (int)size});
    CallSite site = known ? (CallSite)known->value : add_site(addresses, count);
    if (!known && site)
        names_intern(&sites, &arena, addresses, size, site);
    page_guards_unlock();
    return site;
}

CallSite program_log_call_site(void) {
    if (!cuda_context.call.site)
        cuda_context.call.site = program_log_site(cuda_context.call.chevrons);
    return cuda_context.call.site;
}

bool program_log_wants_sites(void) {
    return cuda_context.session.control->settings.has_call_sites;
}

void program_log_add_entry(TimelineEntry entry) {
    if (!cuda_context.session.folder)
        return;
    page_guards_lock();
    if (!process)
        process = ++cuda_context.session.control->processes;
    entry.process = process;
    check_written(timeline_buffer_add(&buffer, &cuda_context.session, &entry));
    page_guards_unlock();
}

void program_log_add_finding(const ProgramFinding *finding) {
    page_guards_lock();
    if (cuda_context.session.folder && findings < MAX_FINDINGS) {
        findings++;
        check_written(program_findings_append(&cuda_context.session, finding));
    }
    page_guards_unlock();
}

void program_log_flush(void) {
    page_guards_lock();
    check_written(timeline_buffer_flush(&buffer, &cuda_context.session));
    page_guards_unlock();
}

void program_log_restart_in_child(void) {
    buffer.size = 0;
    process = 0;
}
