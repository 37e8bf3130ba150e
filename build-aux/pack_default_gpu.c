#include <stdio.h>
int main(void) { return puts("const unsigned char PACKED_DEFAULT_GPU[65536] = {0};") < 0; }
