/* Where the electrodes of Neuropixels probes lie, for files that give only their column and row. */
#ifndef RT_IO_RECORDINGS_NEUROPIXELS_H
#define RT_IO_RECORDINGS_NEUROPIXELS_H

/* In micrometres, from a shank's left edge and its lowest row. */
typedef struct rt_electrode_grid {
    const char *parts; /* the part numbers, and SpikeGLX's type numbers, each between spaces */
    double column_pitch, row_pitch, shank_pitch;
    double first_column[2]; /* in even rows, and in odd ones */
} rt_electrode_grid;

/* NULL for a probe that is not known. */
const rt_electrode_grid *rt_find_electrode_grid(const char *part);

#endif
