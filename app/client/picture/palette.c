/* Holds the two palettes, and measures contrast. */
#include "picture/palette.h"

#include <math.h>

#define RGB(hex) {((hex) >> 16) / 255.0, ((hex) >> 8 & 255) / 255.0, ((hex) & 255) / 255.0}

static const Palette light = {
    .ground = RGB(0xffffff),
    .band = RGB(0xefeff2),
    .text = RGB(0x241f31),
    .dim_text = RGB(0x625f68),
    .outline = RGB(0xd8d7dc),
    .phases =
        {
            [PHASE_LOAD] = {RGB(0x59575b), RGB(0xe9e8ea)},
            [PHASE_UP_SWEEP] = {RGB(0x0e61c5), RGB(0xdfe9f7)},
            [PHASE_CLEAR] = {RGB(0x7c3692), RGB(0xeee4f2)},
            [PHASE_DOWN_SWEEP] = {RGB(0x0b7346), RGB(0xdeede6)},
            [PHASE_SCAN] = {RGB(0x186b84), RGB(0xdcedf1)},
            [PHASE_STORE] = {RGB(0x59575b), RGB(0xe9e8ea)},
            [PHASE_OTHER] = {RGB(0x55598c), RGB(0xe6e7f2)},
        },
    .fault = {RGB(0xb70f30), RGB(0xfdf1f2)},
    .warning = {RGB(0x995600), RGB(0xfdf0d5)},
};

static const Palette dark = {
    .ground = RGB(0x1e1e1e),
    .band = RGB(0x2f2f33),
    .text = RGB(0xf6f5f4),
    .dim_text = RGB(0xb4b2b9),
    .outline = RGB(0x4a494f),
    .phases =
        {
            [PHASE_LOAD] = {RGB(0xb4b7be), RGB(0x39383d)},
            [PHASE_UP_SWEEP] = {RGB(0x6dabf2), RGB(0x22354f)},
            [PHASE_CLEAR] = {RGB(0xffbdff), RGB(0x412c49)},
            [PHASE_DOWN_SWEEP] = {RGB(0x69dca7), RGB(0x1f3d2f)},
            [PHASE_SCAN] = {RGB(0x6dd2ee), RGB(0x1d3a42)},
            [PHASE_STORE] = {RGB(0xb4b7be), RGB(0x39383d)},
            [PHASE_OTHER] = {RGB(0xb2b6ee), RGB(0x32344d)},
        },
    .fault = {RGB(0xfb867f), RGB(0x362224)},
    .warning = {RGB(0xf1be56), RGB(0x40341a)},
};

const Palette *palette_get(bool is_dark)
{
  return is_dark ? &dark : &light;
}

static void sharpen_hue(Hue *hue, Color extreme)
{
  hue->ink = color_mix(hue->ink, extreme, 0.33);
}

static Palette sharpen(Palette palette, Color extreme)
{
  palette.text = extreme;
  palette.outline = palette.dim_text;
  palette.dim_text = color_mix(palette.dim_text, extreme, 0.6);
  for (Phase phase = 0; phase < PHASE_COUNT; phase++)
    sharpen_hue(&palette.phases[phase], extreme);
  sharpen_hue(&palette.fault, extreme);
  sharpen_hue(&palette.warning, extreme);
  return palette;
}

const Palette *palette_get_high_contrast(bool is_dark)
{
  static Palette sharp[2];
  static gsize is_made;
  if (g_once_init_enter(&is_made)) {
    sharp[0] = sharpen(light, (Color){0, 0, 0});
    sharp[1] = sharpen(dark, (Color){1, 1, 1});
    g_once_init_leave(&is_made, 1);
  }
  return &sharp[is_dark];
}

Hue palette_step_hue(const Palette *palette, const StepName *name)
{
  return name->faulty ? palette->fault : palette->phases[name->phase];
}

Color color_mix(Color from, Color to, double amount)
{
  return (Color){from.red + ((to.red - from.red) * amount),
                 from.green + ((to.green - from.green) * amount),
                 from.blue + ((to.blue - from.blue) * amount)};
}

static double linear(double channel)
{
  return channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
}

static double luminance(Color color)
{
  return (0.2126 * linear(color.red)) + (0.7152 * linear(color.green)) +
         (0.0722 * linear(color.blue));
}

double color_contrast(Color one, Color other)
{
  double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return MAX(ratio, 1 / ratio);
}
