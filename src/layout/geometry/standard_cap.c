#include "layout/geometry/standard_cap.h"

#include "core/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (M_PI / 20) /* 5% of the way from nasion to inion, or from ear to ear */

enum {
    MIDDLE = 10, /* steps from the equator, through nasion and ears, up to Cz */
    CROWN = 8    /* steps from Cz down to the circle through Fpz, T7 and Oz */
};

static const char *const contours[] = {"N",   "NFp", "Fp",  "AFp", "AF",  "AFF", "F",
                                       "FFC", "FC",  "FCC", "C",   "CCP", "CP",  "CPP",
                                       "P",   "PPO", "PO",  "POO", "O",   "OI",  "I"};

/* `down` counts from Cz, and `around` from the nose. */
static void place_on_sphere(int down, int around, double *at) {
    at[0] = sin(down * STEP) * sin(around * STEP);
    at[1] = sin(down * STEP) * cos(around * STEP);
    at[2] = cos(down * STEP);
}

/* A contour is the circle through its two points on the crown and the one on the midline, cut into
 * equal steps. */
static void place_on_contour(int contour, int side, double *at) {
    double end[3], top[3];
    place_on_sphere(CROWN, contour, end);
    place_on_sphere(MIDDLE - contour, 0, top);
    double down[] = {end[1] - top[1], end[2] - top[2]}, height = hypot(down[0], down[1]);
    double radius = (end[0] * end[0] + height * height) / (2 * height);
    double angle = atan2(end[0], radius - height) * side / CROWN;
    at[0] = radius * sin(angle);
    for (int axis = 1; axis < 3; axis++)
        at[axis] = top[axis] + down[axis - 1] / height * radius * (1 - cos(angle));
}

static void name_electrode(int contour, int side, rt_electrode *electrode) {
    static const char *const old_names[][2] = {
        {"T7", "T3"}, {"T8", "T4"}, {"P7", "T5"}, {"P8", "T6"}};
    int steps = abs(side), number = 2 * ((steps + 1) / 2) - (side < 0);
    char *name = electrode->name;
    snprintf(name, sizeof electrode->name, side ? "%s%d%s" : "%sz", contours[contour], number,
             steps % 2 ? "h" : "");
    /* Over the temples, central is called temporal. */
    for (char *letter = name; steps >= CROWN - 1 && (letter = strchr(letter, 'C'));)
        *letter = 'T';
    for (int i = 0; i < RT_COUNT_OF(old_names); i++)
        if (strcmp(name, old_names[i][0]) == 0)
            electrode->old_name = old_names[i][1];
}

rt_electrode rt_standard_electrode(int number) {
    rt_electrode electrode = {""};
    int contour = number / (2 * MIDDLE + 1), side = number % (2 * MIDDLE + 1) - MIDDLE;
    int steps = abs(side), down = abs(contour - MIDDLE);
    /* The contours at and below the crown are too short for more than two steps, which go around
     * the head. */
    if (down >= CROWN && steps > 2)
        return electrode;
    if (down >= CROWN)
        place_on_sphere(down, contour < MIDDLE ? steps : 2 * MIDDLE - steps, electrode.at);
    else if (steps >= CROWN)
        place_on_sphere(steps, contour, electrode.at);
    else
        place_on_contour(contour, steps, electrode.at);
    for (int axis = 0; axis < 3; axis++)
        electrode.at[axis] =
            round(100 * RT_HEAD_RADIUS * electrode.at[axis] * (axis == 0 && side < 0 ? -1 : 1)) /
            100;
    name_electrode(contour, side, &electrode);
    return electrode;
}
