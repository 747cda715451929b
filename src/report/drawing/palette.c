#include "report/drawing/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GOLDEN_SECTION 0.618034 /* steps of it spread evenly, however many are taken */

/* Five stops each: viridis and magma by Smith and van der Walt (2015), coolwarm by Moreland (2009).
 */
static const struct {
    const char *name;
    rt_palette palette;
} ramps[] = {
    {"viridis", {5, {0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725}, true}},
    {"magma", {5, {0x000004, 0x51127c, 0xb73779, 0xfc8961, 0xfcfdbf}, true}},
    {"coolwarm", {5, {0x3b4cc0, 0x8db0fe, 0xdddddd, 0xf4987a, 0xb40426}, true}},
    {"grey", {2, {0x000000, 0xf0f0f0}, true}},
    {"gray", {2, {0x000000, 0xf0f0f0}, true}},
};

static bool read_colors(const char *text, rt_palette *palette) {
    for (;; text++) {
        text += strspn(text, " #");
        if (strspn(text, "0123456789abcdefABCDEF") != 6 ||
            palette->count == RT_COUNT_OF(palette->colors))
            return false;
        palette->colors[palette->count++] = (uint32_t)strtoul(text, NULL, 16);
        text += 6;
        if (*text != ',')
            return !*text && palette->count > 1;
    }
}

retino_status rt_read_palette(retino_context *context, const char *text, rt_palette *palette) {
    *palette = (rt_palette){0};
    for (int i = 0; text && i < RT_COUNT_OF(ramps); i++)
        if (strcasecmp(text, ramps[i].name) == 0)
            *palette = ramps[i].palette;
    if (!text || palette->count > 0 || read_colors(text, palette))
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "--palette takes viridis, magma, grey, coolwarm, or 2 to %d colours as #rrggbb "
                   "with commas between, not '%.60s'",
                   (int)RT_COUNT_OF(palette->colors), text);
}

uint32_t rt_mix_colors(uint32_t from, uint32_t to, double share) {
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)lround((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share)
                 << shift;
    return color;
}

uint32_t rt_ramp_color(const rt_palette *palette, double share) {
    if (isnan(share))
        return RT_NO_VALUE;
    palette = palette->count ? palette : &ramps[0].palette;
    double at = (palette->count - 1) * fmax(0, fmin(share, 1));
    int low = RT_MIN((int)at, palette->count - 2);
    return rt_mix_colors(palette->colors[low], palette->colors[low + 1], at - low);
}

/* Hues far apart, at three levels of lightness in turn. */
static uint32_t further_color(int64_t index) {
    static const double lightness[] = {0.62, 0.36, 0.78}, offsets[] = {0, 8, 4};
    double hue = 12 * fmod(0.9 + GOLDEN_SECTION * (double)index, 1), light = lightness[index % 3];
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double turn = fmod(offsets[channel] + hue, 12);
        double swing = 0.75 * fmin(light, 1 - light) * fmax(fmin(fmin(turn - 3, 9 - turn), 1), -1);
        color = color << 8 | (uint32_t)lround(255 * (light - swing));
    }
    return color;
}

uint32_t rt_key_color(const rt_palette *palette, int64_t index) {
    /* Okabe and Ito's, then some of Tol's. */
    static const uint32_t usual[RT_KEY_COLORS] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00,
                                                  0x56b4e9, 0xcc79a7, 0x000000, 0xf0e442,
                                                  0x882255, 0x999933, 0x332288, 0x99ddcc};
    if (index < 0)
        return RT_NO_VALUE;
    if (palette->is_ramp)
        return rt_ramp_color(palette, fmod(0.15 + GOLDEN_SECTION * (double)index, 1));
    if (index < palette->count)
        return palette->colors[index];
    index -= palette->count;
    return index < RT_KEY_COLORS ? usual[index] : further_color(index);
}
