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
