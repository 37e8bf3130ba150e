include $(srcdir)/sources.am

AM_CPPFLAGS = -I$(srcdir)/src -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE $(INIH_CFLAGS) $(JANSSON_CFLAGS) \
    $$(echo '$(CURSES_CFLAGS)' | sed 's/-D_XOPEN_SOURCE=[0-9]*//')
# A multiply and an add must never fuse, or results would depend on the processor.
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra $(WERROR) \
    -ffp-contract=off -fno-math-errno -fno-trapping-math -ftree-vectorize
LDADD = libwarploom.a $(CURSES_LIBS) $(INIH_LIBS) $(JANSSON_LIBS)

noinst_LIBRARIES = libwarploom.a
libwarploom_a_SOURCES = $(library_sources)
nodist_libwarploom_a_SOURCES = bundled.c

bin_PROGRAMS = warploom
warploom_SOURCES = $(program_sources)

bundled.c: $(bundled) build-aux/bundle Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/bundle $(srcdir) $(bundled) > $@.new && mv $@.new $@

CLEANFILES = bundled.c
EXTRA_DIST = $(bundled) build-aux/bundle
dist_man_MANS = docs/warploom.1

# Tests

test_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/tests $(CHECK_CFLAGS) \
    -DSOURCE_DIR='"$(abs_top_srcdir)"' -DBUILD_DIR='"$(abs_top_builddir)"'

if HAVE_CHECK
check_PROGRAMS = tests/suites
TESTS = tests/suites
tests_suites_SOURCES = $(test_sources)
tests_suites_CPPFLAGS = $(test_cppflags)
tests_suites_LDADD = $(LDADD) $(CHECK_LIBS)
else
check-local:
	@echo "The tests need Check: install it, and run configure again." >&2; exit 1
endif

EXTRA_PROGRAMS = tests/hardware/accuracy tests/bench/bench
tests_hardware_accuracy_SOURCES = tests/hardware/accuracy.c tests/hardware/published.c
tests_hardware_accuracy_CPPFLAGS = $(test_cppflags)
tests_bench_bench_SOURCES = tests/bench/bench.c
CLEANFILES += $(EXTRA_PROGRAMS)

accuracy: tests/hardware/accuracy$(EXEEXT)
	tests/hardware/accuracy $(srcdir)/tests/hardware/published

bench: tests/bench/bench$(EXEEXT) warploom$(EXEEXT)
	tests/bench/bench $(abs_top_builddir)/warploom $(abs_top_srcdir)

.PHONY: accuracy bench

# Needs a build with clang and libFuzzer, which docs/development.md shows.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c tests/fuzz/targets.c
tests_fuzz_fuzzer_CPPFLAGS = $(test_cppflags)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
FUZZ_FLAGS = -max_total_time=600

fuzz: tests/fuzz/fuzzer$(EXEEXT)
	$(SHELL) $(srcdir)/tests/fuzz/seed $(srcdir) corpus
	tests/fuzz/fuzzer -max_len=8192 -timeout=20 -print_final_stats=1 $(FUZZ_FLAGS) corpus

.PHONY: fuzz
