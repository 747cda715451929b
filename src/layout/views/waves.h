/* A wave reaches neighbours with a delay, which cancels their correlation or turns it round. These
 * views do not depend on the phase. */
#ifndef RT_LAYOUT_VIEWS_WAVES_H
#define RT_LAYOUT_VIEWS_WAVES_H

#include "layout/views/values.h"

/* The rows of one short-time spectrum: several periods of a pulse, and longer than the delay
 * between neighbours. */
#define RT_FRAME_ROWS 32

/* Replaces the table by the logarithm of its Hilbert envelope. Gaps stay gaps. */
retino_status rt_take_envelopes(retino_context *context, rt_arena *arena, rt_rows *table);

/* Gives `seen` moments whose correlations are the magnitudes of the coherence, as a root mean
 * square over the frequencies. A gap counts as silence. The table has at least a frame, and is
 * spoilt. */
retino_status rt_see_coherence(retino_context *context, const rt_correlations *plain, rt_rows table,
                               rt_seen *seen);

#endif
