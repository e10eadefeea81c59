/* The picture's inks stay apart for viewers with each kind of colour blindness. */
#include "picture/palette.h"

#include <math.h>

/* On linear RGB: normal sight, then Machado, Oliveira and Fernandes (2009) at full severity. */
static const double sights[][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152286, 1.052583, -0.204868},
     {0.114503, 0.786281, 0.099216},
     {-0.003882, -0.048116, 1.051998}},
    {{0.367322, 0.860646, -0.227968},
     {0.280085, 0.672501, 0.047413},
     {-0.011820, 0.042940, 0.968881}},
    {{1.255528, -0.076749, -0.178779},
     {-0.078411, 0.930809, 0.147602},
     {0.004733, 0.691367, 0.303900}},
};

static double decode(double channel)
{
  return channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
}

static void multiply(const double matrix[3][3], const double in[3], double out[3])
{
  for (int i = 0; i < 3; i++)
    out[i] = CLAMP(matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2], 0, 1);
}

static void to_lab(Color color, const double sight[3][3], double lab[3])
{
  /* To XYZ, with white at 1. */
  static const double to_xyz[3][3] = {
      {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
  double seen[3];
  double xyz[3];
  multiply(sight, (double[]){decode(color.red), decode(color.green), decode(color.blue)}, seen);
  multiply(to_xyz, seen, xyz);
  for (int i = 0; i < 3; i++)
    xyz[i] = xyz[i] > 0.008856 ? cbrt(xyz[i]) : 7.787 * xyz[i] + 16.0 / 116;
  lab[0] = 116 * xyz[1] - 16;
  lab[1] = 500 * (xyz[0] - xyz[1]);
  lab[2] = 200 * (xyz[1] - xyz[2]);
}

/* The CIE76 difference for the sight that tells them apart worst. */
static double least_difference(Color one, Color other)
{
  double least = INFINITY;
  for (size_t i = 0; i < G_N_ELEMENTS(sights); i++) {
    double a[3];
    double b[3];
    to_lab(one, sights[i], a);
    to_lab(other, sights[i], b);
    least = fmin(least, hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
  }
  return least;
}

static double least_among(const Color *inks, size_t count)
{
  double least = INFINITY;
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < i; k++)
      least = fmin(least, least_difference(inks[i], inks[k]));
  return least;
}

/* A picture has the sweeps or a neighbour scan, so those need not differ from each other. */
static double least_in(const Palette *palette)
{
  const Hue *phases = palette->phases;
  const Color tree[] = {phases[PHASE_LOAD].ink,  phases[PHASE_UP_SWEEP].ink,
                        phases[PHASE_CLEAR].ink, phases[PHASE_DOWN_SWEEP].ink,
                        palette->fault.ink,      palette->warning.ink};
  const Color scan[] = {phases[PHASE_STORE].ink, phases[PHASE_SCAN].ink, palette->fault.ink,
                        palette->warning.ink};
  double least = fmin(least_among(tree, G_N_ELEMENTS(tree)), least_among(scan, G_N_ELEMENTS(scan)));
  g_test_message("least difference: %.1f", least);
  return least;
}

static void test_the_simulation_confuses_red_and_olive(void)
{
  g_assert_cmpfloat(least_difference((Color){0.8, 0.2, 0.1}, (Color){0.45, 0.5, 0.05}), <, 8);
  g_assert_cmpfloat(least_difference((Color){0, 0, 0}, (Color){1, 1, 1}), >, 99);
}

static void test_inks_stay_apart(void)
{
  for (int is_dark = 0; is_dark < 2; is_dark++) {
    g_assert_cmpfloat(least_in(palette_get(is_dark)), >=, 15);
    g_assert_cmpfloat(least_in(palette_get_high_contrast(is_dark)), >=, 10);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/colours/simulation", test_the_simulation_confuses_red_and_olive);
  g_test_add_func("/colours/apart", test_inks_stay_apart);
  return g_test_run();
}
