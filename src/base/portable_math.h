/* The functions of <math.h> whose last bits differ between C libraries. These give the same bits
 * on every host, and are within 0.6 units in the last place unless the result is subnormal. So a
 * value that a double holds, such as log10(1000), comes out exactly. */
#pragma once

double portable_exp(double x);
double portable_exp2(double x);
double portable_log(double x);
double portable_log2(double x);
double portable_log10(double x);
/* For a finite base above 0. The error grows with the exponent, and passes the bound beyond 4. */
double portable_pow(double base, double exponent);
double portable_sin(double x);
double portable_cos(double x);
double portable_tanh(double x);

/* The intensity of light, from 0 to 1, that a byte of an sRGB colour stands for. */
double linear_from_srgb(int byte);
