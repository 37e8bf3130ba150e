/* Names come out alike from libiberty's demangler and from the C++ library's. */
#include "isa/demangle.h"
#include "support.h"

static const struct {
    const char *mangled, *full, *with_parameters;
} NAMES[] = {
    {"f", "f", "f"},
    {"_Z5saxpyifPf", "saxpy", "saxpy(int, float, float*)"},
    {"_Z5scaleIjLi4EEvPT_", "scale<unsigned int, 4>", "scale<unsigned int, 4>(unsigned int*)"},
    {"_Z5twiceIiEjT_", "twice<int>", "twice<int>(int)"},
    {"_ZN12_GLOBAL__N_14fillEPFviE", "fill", "fill(void (*)(int))"},
    {"_ZNK3Box4sizeEv", "Box::size", "Box::size() const"},
    {"_ZN3BoxclEi", "Box::operator()", "Box::operator()(int)"},
    {"_ZN2ns5tableE", "ns::table", "ns::table"},
    {"_ZZ6reducePfE4tile", "reduce(float*)::tile", "reduce(float*)::tile"},
    {"_ZZ6reduceIiEvPT_E4tile", "reduce<int>(int*)::tile", "reduce<int>(int*)::tile"}};

START_TEST(name_has_no_return_type) {
    Span mangled = span_literal(NAMES[_i].mangled);
    ck_assert_str_eq(text_of("%s", demangle_full(mangled).text), NAMES[_i].full);
    ck_assert_str_eq(text_of("%s", demangle_with_parameters(mangled).text),
                     NAMES[_i].with_parameters);
}
END_TEST

SUITE("demangle") {
    TEST_EACH(name_has_no_return_type, NAMES);
}
