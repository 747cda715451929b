/* The constants of the test of places, as bench/checks.py judges them. A match is the cosine
 * between ties and closeness, which is 1 where the recording bears a map out perfectly. Only this
 * folder includes them. */
#ifndef RT_CHECK_PLACES_TUNING_H
#define RT_CHECK_PLACES_TUNING_H

/* A quick search needs no other view where the plain values match the map so well. */
#define PLAINLY_RIGHT 0.95

/* The noise behind a change. */

/* The noise is what the match leaves. Under the first match the layout itself is more to blame, and
 * even clean data reach only the second. */
#define WORST_MATCH 0.7
#define BEST_MATCH 0.98
/* About so many ties carry a column's misfit. */
#define NOISY_TIES 10

/* Weighing a change. Planted faults have a support of 0.7 to 1.1 and a fit near 1. */

/* A change with this support is nearer to a right one than to one between two wrong maps. */
#define LEAST_SUPPORT 0.5
/* Swaps with this support are made before any region is moved. */
#define BLATANT_SUPPORT 0.7
/* Where the match is under TIGHT_MATCH, a change with no pattern needs more support: SLACK times
 * the shortfall, up to MOST_SLACK. The ozone stations match by 0.86, and wrong orders of them have
 * a support of up to 0.6. */
#define TIGHT_MATCH 0.92
#define SLACK 3
#define MOST_SLACK 0.2
/* A change that fills k vacancies must lie 4 + 2.5 sqrt(k) deviations of the noise from what a
 * right map gives. */
#define LEAST_DEVIATIONS 4
#define VACANCY_DEVIATIONS 2.5
/* The n columns that it moves may fit worse than the others by 0.05 + 0.3 / sqrt(n). */
#define FIT_MARGIN 0.05
#define FIT_SPREAD 0.3
/* Without a pattern, their mean confidence in the fresh fit must reach this. */
#define LIKELY 0.8
/* A detail of a larger repair that has less support than this is the fit's own slip. */
#define KEPT_SUPPORT 0.25

/* Blocks. */

/* The fresh fit must make this share of a block's moves. */
#define FIT_AGREES 0.6
/* It may miss each end of the block by so many channels. */
#define END_SLIP 2
/* Moves are named by a pattern that this share of them follow. */
#define PATTERN_SHARE 0.85

/* Single moves. */

/* A column's true site lies beside one of so many strongest partners, among the SITES_TRIED
 * nearest. */
#define PARTNERS_TRIED 3
#define SITES_TRIED 8
/* A move with less support than this must take 1 less the correlation with the neighbours down to
 * CLOSER of what it was. */
#define PLAIN_SUPPORT 0.85
#define CLOSER 0.98
/* A move that the fresh fit does not make must lie so many deviations from what a right map gives.
 * Those of right maps reach 6. */
#define UNAIDED_DEVIATIONS 7.5
/* So must one whose support is over this, as no wrong wire explains so great a gain. */
#define MOST_SUPPORT 1.35
/* Rounds end when nothing moves, and at the latest after so many. */
#define MOST_ROUNDS 32

/* The verdict. */

/* A column's place is tested against so many neighbours: the sides of a square. */
#define NEIGHBOURS_HEARD 4
/* The recording holds a column in place if each swap with those has this support against it. Where
 * it cannot tell, that is about 0. */
#define HOLDING_SUPPORT 0.3
/* It bears out a column with this match, and a map where it does so for LEAST_BORNE_OUT of them. */
#define LEAST_MATCH 0.7
#define LEAST_BORNE_OUT 0.6
/* A repair that moves most columns needs this match. The best order of unrelated sensors reaches
 * 0.75, and real arrays have 0.86 or more. */
#define NEW_MAP_MATCH 0.82
/* A change with this support and fit is too weak to repair by, and too strong to pass over. It
 * leaves the map in doubt if it moves DOUBTFUL_COLUMNS. */
#define RIVAL_SUPPORT 0.25
#define RIVAL_FIT 0.75
#define DOUBTFUL_COLUMNS 4
/* A column contradicts the map if its strongest partner leads its weakest by so many standard
 * errors, and FAR_TIES of its squared ties lead out of its reach. */
#define CLEAR_CONTRAST 5
#define FAR_TIES 0.4
/* A seam on a line has so many such columns side by side, and one on a surface twice as many. A
 * fault across a shank or a helmet has LONG_SEAM. */
#define SEAM_COLUMNS 2
#define LONG_SEAM 6
/* Up to this share of the columns may contradict the map one by one or have a rival, and are only
 * named. */
#define ODD_SHARE 0.08

#endif
