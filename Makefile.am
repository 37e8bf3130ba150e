include $(srcdir)/sources.am

# POSIX, and what Linux, macOS and FreeBSD have beyond it, such as anonymous mappings.
feature_macros = -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -D__BSD_VISIBLE
AM_CPPFLAGS = -I$(srcdir)/src $(feature_macros) $(INIH_CFLAGS) $(JANSSON_CFLAGS) \
    $(UNPACK_CFLAGS) $(XXHASH_CFLAGS) -DBINDIR='"$(bindir)"' -DRUNTIMEDIR='"$(runtimedir)"' \
    $$(echo '$(CURSES_CFLAGS)' | sed 's/-D_XOPEN_SOURCE=[0-9]*//')
# A multiply and an add must never fuse, or results would depend on the processor.
# The same objects go into the program and into the CUDA runtime, which is a shared library.
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra $(WERROR) \
    -ffp-contract=off -fno-math-errno -fno-trapping-math -ftree-vectorize \
    -fPIC -fvisibility=hidden $(ALIGN_JUMPS)
ARFLAGS = cr
LDADD = libwarploom.a libcore.a libhost.a libbase.a $(CURSES_LIBS) $(INIH_LIBS) $(JANSSON_LIBS) $(UNPACK_LIBS) $(XXHASH_LIBS)

noinst_LIBRARIES = libbase.a libhost.a libcore.a libwarploom.a
libcore_a_SOURCES = $(core_sources)
libbase_a_SOURCES = $(base_sources)
libhost_a_SOURCES = $(host_sources)
if CXX_DEMANGLER
libhost_a_SOURCES += src/host/cxx_demangler.c
endif
nodist_libhost_a_SOURCES = bundled.c
libwarploom_a_SOURCES = $(library_sources)

bin_PROGRAMS = warploom
warploom_SOURCES = $(program_sources)

runtimedir = $(pkglibdir)
header_folder = src/cuda/libraries/include

if RUNTIME
libhost_a_SOURCES += $(runtime_host_sources)
libwarploom_a_SOURCES += $(runtime_library_sources)

# Shared libraries with NVIDIA's names, in a folder that only `exec` puts on the path.
runtime_PROGRAMS = runtime/libcudart.so.12 runtime/libcudart.so.13 runtime/libcuda.so.1 \
    runtime/libcublas.so.12 runtime/libcublas.so.13 runtime/libcublasLt.so.12 runtime/libcublasLt.so.13 \
    runtime/libcurand.so.10
runtime_libraries = libwarploom.a libcore.a libhost.a libbase.a
runtime_flags = -shared $(NO_UNDEFINED) -Wl,-soname,$(@F) -Wl,--exclude-libs,ALL -Wl,-z,nodelete
# The runtime reads no INI text, so it gets no inih. The link fails if it ever comes to need that.
runtime_ldadd = $(runtime_libraries) $(JANSSON_LIBS) $(UNPACK_LIBS) $(XXHASH_LIBS)
runtime_libcudart_so_12_SOURCES = $(runtime_sources) src/cuda/cudart/cuda12.c
nodist_runtime_libcudart_so_12_SOURCES = default_gpu.c
runtime_libcudart_so_12_LDFLAGS = $(runtime_flags) -Wl,--version-script,$(@F).map
runtime_libcudart_so_12_LDADD = $(runtime_ldadd)
runtime_libcudart_so_12_DEPENDENCIES = $(runtime_libraries) libcudart.so.12.map
runtime_libcudart_so_13_SOURCES = $(runtime_sources) src/cuda/cudart/cuda13.c
nodist_runtime_libcudart_so_13_SOURCES = default_gpu.c
runtime_libcudart_so_13_LDFLAGS = $(runtime_libcudart_so_12_LDFLAGS)
runtime_libcudart_so_13_LDADD = $(runtime_ldadd)
runtime_libcudart_so_13_DEPENDENCIES = $(runtime_libraries) libcudart.so.13.map
runtime_libcuda_so_1_SOURCES = $(libcuda_sources)
runtime_libcuda_so_1_LDFLAGS = $(runtime_flags)
runtime_libcuda_so_1_LDADD = $(runtime_ldadd)
runtime_libcuda_so_1_DEPENDENCIES = $(runtime_libraries)

# cuBLAS, cuBLASLt and cuRAND are the same for CUDA 12 and 13, but for their names, which programs also
# ask for as the version of each symbol.
library_flags = $(runtime_flags) -Wl,--default-symver
library_ldadd = libhost.a libbase.a
runtime_libcublas_so_12_SOURCES = $(cublas_sources) $(libraries_sources)
runtime_libcublas_so_12_LDFLAGS = $(library_flags)
runtime_libcublas_so_12_LDADD = $(library_ldadd)
runtime_libcublas_so_13_SOURCES = $(cublas_sources) $(libraries_sources)
runtime_libcublas_so_13_LDFLAGS = $(library_flags)
runtime_libcublas_so_13_LDADD = $(library_ldadd)
runtime_libcublasLt_so_12_SOURCES = $(cublaslt_sources) $(libraries_sources)
runtime_libcublasLt_so_12_LDFLAGS = $(library_flags)
runtime_libcublasLt_so_12_LDADD = $(library_ldadd)
runtime_libcublasLt_so_13_SOURCES = $(cublaslt_sources) $(libraries_sources)
runtime_libcublasLt_so_13_LDFLAGS = $(library_flags)
runtime_libcublasLt_so_13_LDADD = $(library_ldadd)
runtime_libcurand_so_10_SOURCES = $(curand_sources) $(libraries_sources)
runtime_libcurand_so_10_LDFLAGS = $(library_flags)
runtime_libcurand_so_10_LDADD = $(library_ldadd)

# A toolkit that lacks those libraries gets their headers, and their names for the linker, from here.
library_headers = runtime/cublas_v2.h runtime/cublasLt.h runtime/curand.h
library_links = libcublas.so.13 libcublasLt.so.13 libcurand.so.10
link_libraries = for name in $(library_links); do ln -sf $$name $${name%.*} || exit; done
runtime_DATA = $(library_headers)

$(library_headers): $(header_folder)/cublas_v2.h $(header_folder)/cublasLt.h $(header_folder)/curand.h
	$(AM_V_GEN)$(MKDIR_P) runtime && $(INSTALL_DATA) $(srcdir)/$(header_folder)/$(@F) $@

all-local:
	@$(MKDIR_P) runtime && cd runtime && $(link_libraries)
install-data-hook:
	cd "$(DESTDIR)$(runtimedir)" && $(link_libraries)
uninstall-local:
	for name in $(library_links); do rm -f "$(DESTDIR)$(runtimedir)/$${name%.*}"; done

# The script lies beside the runtime, in a build folder too.
runtime_SCRIPTS = runtime/ptxas-with-lines
dist_noinst_SCRIPTS = src/cuda/session/ptxas-with-lines
MOSTLYCLEANFILES = $(runtime_SCRIPTS) $(library_headers) runtime/*.so

runtime/ptxas-with-lines: src/cuda/session/ptxas-with-lines
	$(AM_V_GEN)$(MKDIR_P) runtime && $(INSTALL_SCRIPT) $(srcdir)/src/cuda/session/ptxas-with-lines $@

libcudart.so.12.map libcudart.so.13.map: src/cuda/cudart/exports.map
	$(AM_V_GEN)sed "s/^SONAME/$$(basename $@ .map)/" $(srcdir)/src/cuda/cudart/exports.map > $@

# The GPU of a program that loads our runtime with no `exec` above it.
noinst_PROGRAMS = pack_default_gpu
pack_default_gpu_SOURCES = build-aux/pack_default_gpu.c

default_gpu.c: pack_default_gpu$(EXEEXT)
	$(AM_V_GEN)$(EMULATOR) ./pack_default_gpu$(EXEEXT) > $@.new && mv $@.new $@
else
libwarploom_a_SOURCES += src/cuda/session/no_runtime.c
endif

bundled.c: $(bundled) build-aux/bundle Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/bundle $(srcdir) $(bundled) > $@.new && mv $@.new $@

CLEANFILES = bundled.c default_gpu.c libcudart.so.12.map libcudart.so.13.map
dist_man_MANS = docs/warploom.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/warploom
EXTRA_DIST = README.md $(bundled) build-aux/bundle build-aux/coverage build-aux/site src/cuda/cudart/exports.map $(header_folder) \
    build-aux/web.mk build-aux/web-libraries src/ui/web tests/web \
    quickstart .clang-format .clang-tidy tests/ui/recorded_pages.js \
    docs examples tests/bench tests/frontend/ptx tests/examples tests/faults tests/fuzz tests/grading \
    tests/cli/broken-links tests/cuda/sanitize tests/hardware tests/ports tests/programs tests/released tests/frontend/sass tests/screens
AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror

# Whole folders are shipped, and a build in place leaves its own files in them.
dist-hook:
	chmod -R u+w $(distdir)/tests
	cd $(distdir)/tests && find . \( -name '*.o' -o -name '*.gc??' -o -name .deps -o -name .dirstamp \) \
	    -prune -exec rm -rf {} + && rm -f bench/bench hardware/accuracy fuzz/fuzzer

# The installed program must find its lessons, GPUs and themes with no source tree at hand.
installcheck-local:
	cd / && $(DESTDIR)$(bindir)/warploom check two-fetch-units cuda-saxpy
	cd / && $(DESTDIR)$(bindir)/warploom frame waves --theme projector >/dev/null

# Tests

test_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CHECK_CFLAGS) \
    -DSOURCE_DIR='"$(abs_top_srcdir)"' -DBUILD_DIR='"$(abs_top_builddir)"'

if HAVE_CHECK
check_PROGRAMS = tests/suites
TESTS = tests/suites
tests_suites_SOURCES = $(test_sources) src/cli/options.c
tests_suites_CPPFLAGS = $(test_cppflags)
if RUNTIME
tests_suites_SOURCES += $(runtime_test_sources)
endif
if LINKER_WRAPS
# These tests make allocations fail.
tests_suites_SOURCES += tests/base/exhaustion_test.c
tests_suites_LDFLAGS = -Wl,--wrap=calloc,--wrap=malloc,--wrap=realloc
endif
tests_suites_LDADD = $(LDADD) $(CHECK_LIBS)
else
check-local:
	@echo "The tests need Check: install it, and run configure again." >&2; exit 1
endif

EXTRA_PROGRAMS = tests/hardware/accuracy tests/bench/bench
tests_hardware_accuracy_SOURCES = tests/hardware/accuracy.c tests/hardware/cards.c tests/hardware/published.c \
    tests/hardware/whole.c
tests_hardware_accuracy_CPPFLAGS = $(test_cppflags)
tests_bench_bench_SOURCES = tests/bench/bench.c tests/bench/bench.h tests/bench/engines.c \
    tests/bench/features.c tests/bench/forms.c tests/bench/pocl.c tests/bench/programs.c tests/bench/waits.c
CLEANFILES += $(EXTRA_PROGRAMS)

accuracy: tests/hardware/accuracy$(EXEEXT) all
	tests/hardware/accuracy $(srcdir)/tests/hardware
	$(SHELL) $(srcdir)/tests/hardware/estimates/compare $(abs_top_builddir)/warploom $(srcdir)/tests/hardware
	$(SHELL) $(srcdir)/tests/hardware/estimates/compare-programs $(abs_top_builddir)/warploom \
	    $(srcdir)/tests/bench/programs/*.cu
	$(SHELL) $(srcdir)/tests/hardware/estimates/compare-programs $(abs_top_builddir)/warploom \
	    $(srcdir)/tests/hardware/cards/timings.csv

bench: tests/bench/bench$(EXEEXT) all
	tests/bench/bench $(abs_top_builddir)/warploom $(abs_top_srcdir) $(BENCH)

# Needs a build with clang and libFuzzer, which docs/development.md shows.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c
tests_fuzz_fuzzer_CPPFLAGS = $(test_cppflags)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
FUZZ_FLAGS = -max_total_time=600

fuzz: tests/fuzz/fuzzer$(EXEEXT)
	$(SHELL) $(srcdir)/tests/fuzz/seed $(srcdir) corpus
	tests/fuzz/fuzzer -max_len=8192 -timeout=20 -print_final_stats=1 $(FUZZ_FLAGS) corpus

# Needs nvcc, and a build by clang with these sanitizers. TOOLKIT_PATH can say where nvcc is.
SANITIZERS = address undefined
TOOLKIT_PATH = $$PATH

check-runtime: all
	PATH="$(TOOLKIT_PATH)" $(SHELL) $(srcdir)/tests/cuda/sanitize $(abs_top_builddir)/warploom $(SANITIZERS)

# Checks and figures

tool_sources = tests/hardware/accuracy.c tests/bench/bench.c tests/bench/engines.c \
    tests/bench/features.c tests/bench/forms.c tests/bench/pocl.c tests/bench/programs.c tests/bench/waits.c \
    tests/fuzz/fuzzer.c build-aux/pack_default_gpu.c
all_sources = $(base_sources) $(host_sources) $(core_sources) $(library_sources) $(program_sources) $(runtime_sources) \
    src/cuda/cudart/cuda12.c src/cuda/cudart/cuda13.c $(libcuda_sources) $(libraries_sources) \
    $(cublas_sources) $(cublaslt_sources) $(curand_sources) $(test_sources) $(tool_sources) \
    $(runtime_host_sources) $(runtime_library_sources) $(runtime_test_sources) \
    $(web_sources) src/cuda/session/no_runtime.c src/host/cxx_demangler.c tests/base/exhaustion_test.c

lint:
	cd $(srcdir) && clang-format --dry-run -Werror $$(printf '%s\n' $(all_sources) | grep -v 'inc$$')
	$(CC) $(DEFS) $(test_cppflags) $(AM_CFLAGS) -Werror -fsyntax-only \
	    $$(for file in $(tool_sources); do echo $(srcdir)/$$file; done)
	for file in $(all_sources); do echo $(srcdir)/$$file; done | grep '\.c$$' | \
	    xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I FILE \
	    clang-tidy --quiet FILE -- $(DEFS) $(test_cppflags) -std=c11 -fno-caret-diagnostics

# Checks the program's source with another compiler or other headers; .ci/ports has examples.
syntax:
	cd $(srcdir) && printf '%s\n' $(libbase_a_SOURCES) $(libhost_a_SOURCES) $(libcore_a_SOURCES) $(libwarploom_a_SOURCES) \
	    $(warploom_SOURCES) src/host/cxx_demangler.c | grep '\.c$$' | xargs -P "$$(getconf _NPROCESSORS_ONLN)" -n 50 \
	    $(CC) $(DEFS) -Isrc $(AM_CPPFLAGS) -std=c11 -Wall -Wextra -Werror -fsyntax-only

coverage:
	rm -rf coverage && mkdir coverage
	cd coverage && $(abs_top_srcdir)/configure --quiet --disable-clones CFLAGS='-O0 -g --coverage'
	cd coverage && CK_TIMEOUT_MULTIPLIER=5 $(MAKE) check
	$(SHELL) $(srcdir)/build-aux/coverage coverage

picture_look = --theme dark --size 100x30
picture = ./warploom frame --svg $(picture_look)
pictures: warploom$(EXEEXT)
	./warploom record two-fetch-units --cycles 0..30 $(picture_look) -o $(srcdir)/docs/pictures/sm.svg
	$(picture) cuda-transpose --cycle 2400 > $(srcdir)/docs/pictures/many-warps.svg
	$(picture) eight-lanes --step interval > $(srcdir)/docs/pictures/lanes.svg
	$(picture) barrier --step released > $(srcdir)/docs/pictures/timeline.svg
	$(picture) reductions --step sequential > $(srcdir)/docs/pictures/shares.svg
	$(picture) if-else --step first > $(srcdir)/docs/pictures/code.svg
	$(picture) cuda-transpose --step conflicts > $(srcdir)/docs/pictures/source.svg
	$(picture) bandwidth-wall --step queue > $(srcdir)/docs/pictures/memory.svg
	$(picture) waves --step tail > $(srcdir)/docs/pictures/gpu.svg
	$(picture) bandwidth-curve --step 256 > $(srcdir)/docs/pictures/stats.svg
	$(picture) cuda-transpose --step column > $(srcdir)/docs/pictures/data.svg
	$(picture) if-else --step shape > $(srcdir)/docs/pictures/divergence.svg
	$(picture) policy --step greedy > $(srcdir)/docs/pictures/compare.svg
	$(picture) cuda-transpose --view profile > $(srcdir)/docs/pictures/profile.svg
	$(picture) cuda-transpose --view profile --compare padded > $(srcdir)/docs/pictures/profiles.svg
	$(picture) overlap --step streams > $(srcdir)/docs/pictures/program.svg

# The live site, in the folder `web`. Only this target needs Emscripten.
web: bundled.c
	test -d $(abs_top_builddir)/web-libraries || $(SHELL) $(srcdir)/build-aux/web-libraries $(abs_top_builddir)/web-libraries
	$(MKDIR_P) web-objects
	$(MAKE) -C web-objects -f $(abs_top_srcdir)/build-aux/web.mk top=$(abs_top_srcdir) libraries=$(abs_top_builddir)/web-libraries \
	    WERROR=$(WERROR) defines='$(feature_macros) -DPACKAGE_VERSION=\"$(VERSION)\" -DVERSION=\"$(VERSION)\"' \
	    sources='$(base_sources) $(host_sources) $(core_sources) $(library_sources) $(web_sources) \
	    src/cli/app_setup.c src/cli/options.c src/cuda/session/no_runtime.c src/host/cxx_demangler.c'

site: warploom$(EXEEXT)
	$(SHELL) $(srcdir)/build-aux/site ./warploom site --theme dark

clean-local:
	rm -rf tests/runtime site web web-objects web-libraries coverage corpus test-cache

.PHONY: accuracy bench check-runtime fuzz lint syntax coverage pictures site web
