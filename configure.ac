AC_INIT([Warploom], [0.3.0], [], [warploom])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
# serial-tests lets Check's own summary through.
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_C_BIGENDIAN([AC_MSG_ERROR([Warploom needs a little-endian processor])], [], [], [:])

# The CUDA runtime stands in for NVIDIA's, whose compiler needs Linux and glibc.
AC_ARG_ENABLE([runtime], [AS_HELP_STRING([--disable-runtime],
    [leave out the CUDA runtime, which runs whole programs; the default except on Linux with glibc])])
AC_MSG_CHECKING([whether this is Linux with glibc])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <stdio.h>
#if !defined __linux__ || !defined __GLIBC__
#error
#endif]])], [is_gnu_linux=yes], [is_gnu_linux=no])
AC_MSG_RESULT([$is_gnu_linux])
AS_CASE([$enable_runtime/$is_gnu_linux],
    [yes/no], [AC_MSG_ERROR([the CUDA runtime needs Linux with glibc])],
    [/*], [enable_runtime=$is_gnu_linux])
AM_CONDITIONAL([RUNTIME], [test "$enable_runtime" != no])

PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([CURSES], [ncursesw])
PKG_CHECK_MODULES([INIH], [inih])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([UNPACK], [libzstd liblz4])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_SEARCH_LIBS([fma], [m])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([cplus_demangle], [iberty], [], [
    AS_IF([test "$enable_runtime" != no], [AC_MSG_ERROR([the CUDA runtime needs libiberty])])
    AC_SEARCH_LIBS([__cxa_demangle], [c++abi cxxrt supc++], [],
        [AC_MSG_ERROR([Warploom needs libiberty, or a C++ library])])])
AM_CONDITIONAL([CXX_DEMANGLER], [test "$ac_cv_search_cplus_demangle" = no])

# Without libdwarf a kernel has variables only if it comes with their text form, as a lesson does.
AC_ARG_WITH([libdwarf], [AS_HELP_STRING([--without-libdwarf],
    [do not read the debug information that nvcc writes])], [], [with_libdwarf=${enable_runtime:-yes}])
AS_IF([test "$with_libdwarf" != no], [
    AC_CHECK_LIB([dwarf], [dwarf_object_init], [],
        [AC_MSG_ERROR([Warploom needs libdwarf 20210528, or else --without-libdwarf])])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([clones], [AS_HELP_STRING([--disable-clones],
    [do not compile the lane loops a second time for AVX2 processors])])
AS_IF([test "$enable_clones" != no && test "$is_gnu_linux" = yes], [
    AC_MSG_CHECKING([whether the loader can pick a function by the processor])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror -DHAVE_TARGET_CLONES"
    AC_LINK_IFELSE([AC_LANG_SOURCE([[
                #include "$srcdir/src/base/bits.h"
        VECTORIZED
static int ones(int x) { return __builtin_popcount(x); }
        int main(int argc, char **argv) { return ones(argc) + !argv; }]])],
        [AC_MSG_RESULT([yes])
         AC_DEFINE([HAVE_TARGET_CLONES], [1], [Functions can be compiled for several processors.])],
        [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS])

# Many Intel processors decode a jump slowly if it crosses a 32-byte line.
AC_MSG_CHECKING([how to keep jumps within 32 bytes])
saved_CFLAGS=$CFLAGS
for ALIGN_JUMPS in -Wa,-mbranches-within-32B-boundaries ""; do
    CFLAGS="$saved_CFLAGS -Werror $ALIGN_JUMPS"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [break])
done
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([${ALIGN_JUMPS:-not at all}])
AC_SUBST([ALIGN_JUMPS])

# The CUDA runtime must name every library that it needs. Clang's sanitizers make that impossible,
# as they leave their own symbols for the program to define.
AC_MSG_CHECKING([whether a shared library can be linked with no undefined symbol])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -fPIC -shared -Wl,--no-undefined"
AC_LINK_IFELSE([AC_LANG_SOURCE([[int load(const int *p) { return *p + 1; }]])],
    [AC_MSG_RESULT([yes]); NO_UNDEFINED=-Wl,--no-undefined], [AC_MSG_RESULT([no])])
CFLAGS=$saved_CFLAGS
AC_SUBST([NO_UNDEFINED])

AC_MSG_CHECKING([whether the linker can wrap a function])
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--wrap=malloc"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[void *__real_malloc(__SIZE_TYPE__ size);
        void *__wrap_malloc(__SIZE_TYPE__ size) { return __real_malloc(size); }]])],
    [can_wrap=yes], [can_wrap=no])
LDFLAGS=$saved_LDFLAGS
AC_MSG_RESULT([$can_wrap])
AM_CONDITIONAL([LINKER_WRAPS], [test "$can_wrap" = yes])

AC_ARG_VAR([EMULATOR], [the command that runs a program of a cross build, such as qemu-aarch64])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
