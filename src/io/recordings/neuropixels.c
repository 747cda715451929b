/* The figures are those of SpikeGLX's ProbeTable. Later probes come with their positions. */
#include "io/recordings/neuropixels.h"

#include "core/context.h"

#include <stdio.h>
#include <string.h>

static const rt_electrode_grid grids[] = {
    {" 0 NP1000 NP1001 NP1010 NP1011 NP1012 NP1013 NP1014 PRB_1_2_0480_2 PRB_1_4_0480_1 "
     "PRB_1_4_0480_1_C ",
     32,
     20,
     0,
     {27, 11}},
    {" NP1015 NP1016 NP1017 ", 32, 20, 0, {27, 27}},
    {" NP1020 NP1021 NP1030 NP1031 ", 87, 20, 0, {27, 11}},
    {" NP1022 NP1032 NP1033 ", 103, 20, 0, {11, 11}},
    {" NP1100 ", 6, 6, 0, {14, 14}},
    {" NP1110 ", 6, 6, 0, {15.5, 15.5}},
    {" NP1120 ", 4.5, 4.5, 0, {6.75, 6.75}},
    {" NP1121 ", 0, 3, 0, {6.25, 6.25}},
    {" NP1122 ", 3, 3, 0, {12.5, 12.5}},
    {" NP1123 ", 4.5, 4.5, 0, {10.25, 10.25}},
    {" NP1200 NP1210 ", 32, 31, 0, {56.5, 36.5}},
    {" NP1300 ", 48, 20, 0, {11, 11}},
    {" 21 NP2000 NP2003 NP2004 NP2005 PRB2_1_2_0640_0 ", 32, 15, 0, {27, 27}},
    {" 24 NP2010 NP2013 NP2014 NP2020 NP2021 PRB2_4_2_0640_0 ", 32, 15, 250, {27, 27}},
};

const rt_electrode_grid *rt_find_electrode_grid(const char *part) {
    char word[48];
    snprintf(word, sizeof word, " %.40s ", part);
    for (int i = 0; i < RT_COUNT_OF(grids); i++)
        if (strstr(grids[i].parts, word))
            return &grids[i];
    return NULL;
}
