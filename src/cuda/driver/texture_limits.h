/* The limits on textures and pitches that the device reports and enforces. Sizes are in texels. */
#pragma once

enum {
    TEXTURE_ALIGNMENT = 512,
    TEXTURE_PITCH_ALIGNMENT = 32,
    TEXTURE_MAX_PITCH = (1 << 21) - 32,
    TEXTURE_MAX_LINEAR = 1 << 28,
    TEXTURE_MAX_WIDTH = 1 << 17,
    TEXTURE_MAX_HEIGHT = 1 << 16,
    TEXTURE_MAX_PITCHED_HEIGHT = 65000,
    TEXTURE_MAX_3D_SIDE = 1 << 14,
    TEXTURE_MAX_DEEP_SIDE = 1 << 13, /* a 3D array this narrow may have the depth below */
    TEXTURE_MAX_DEEP_DEPTH = 1 << 15,
    TEXTURE_MAX_LAYER_SIDE = 1 << 15, /* also of a cubemap's face, and for gathering */
    TEXTURE_MAX_LAYERS = 2048,
    TEXTURE_MAX_CUBEMAP_LAYERS = 2046
};
