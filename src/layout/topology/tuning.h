/* The constants of the tests for a table that is not one flat sheet, as bench/scorecard.py judges
 * them. Only this folder includes them. */
#ifndef RT_LAYOUT_TOPOLOGY_TUNING_H
#define RT_LAYOUT_TOPOLOGY_TUNING_H

/* A search can bear out a suspicion once its runs agree on this share of the columns. */
#define TRUSTED 0.9
/* No other layout could better one on which the runs agree so far. */
#define SETTLED 0.995
/* A layout is no sheet if under this share of its bonds join side neighbours. */
#define SHEET_FIT 0.45
/* A column whose cell rests on a choice keeps this confidence. */
#define ARBITRARY 0.5

/* Rivals. Packing is 0 for squares and 1 for hexagons, and noise moves it towards the other
 * lattice than the layout's. */

/* Packing is measured around so many cells, and needs the six that 4 x 5 hexagons have. */
#define PACKING_SAMPLE 200
#define LEAST_PACKING_SAMPLE 6
/* Hexagons are tried if a layout on squares has this packing. */
#define MAY_BE_HEXAGONS 0.5
/* A layout on hexagons is believed from the first packing, and squares are tried under the second.
 * Photographs have about 0.12. */
#define HEXAGONS 0.4
#define SQUARES 0.15
/* A rival gives up if its fit is under this after the quick stages. */
#define RIVAL_FIT 0.6
/* A rival must gain this in fit, which is more than searches differ by, and less than one line cut
 * off loses. */
#define BETTER_FIT 0.003
/* A shape is in doubt if this share of a line grows beyond it. */
#define OVERHANG 0.7
/* A rival volume grows in a cube whose side is so many times that of a full one. */
#define ROOMY_VOLUME 2.5
/* A box is full if it has no more spare cells than so many sides of a square. */
#define STRAY_LINES 3

/* Pieces. */

/* Fewer columns than this are strays, and no sensor. */
#define LEAST_PIECE 9
/* A piece with this share of the columns sets the frame, as it outweighs the rest and any field. */
#define MAIN_PIECE 0.6
/* A piece with this share is not hindered by the rest, and needs no search of its own. */
#define ALL_BUT_STRAYS 0.9

/* Fields. */

/* A field has at most this share of the columns, which allows five lines out of nine. */
#define LARGEST_FIELD 0.56
/* The unlikeness across a crease is so many times that beside it. Fields have 1.8 or more, and the
 * middle of Fashion-MNIST 1.2. */
#define CREASE 1.5
/* Links are raised to this power, so that many faint ones across fields lose to a few within one.
 */
#define LINK_POWER 3
/* Their regression has the same ridge as that of the bonds. */
#define FIELD_RIDGE 0.003
/* Of a sample of so many columns, OVERLAID must find a counterpart in the other half. Halves that
 * only touch give about 0.15. */
#define OVERLAY_SAMPLE 48
#define OVERLAID 0.4
/* The lower quartile of those likenesses must reach this share of the upper. Halves that touch give
 * 0.3. */
#define EVEN_TIES 0.5
/* Halves only touch if their border is so many times as alike as their usual tie. Fields have 1 at
 * most. */
#define TRUE_BORDER 1.25
/* The peak of likeness between fields is located from so many cells away, where it is still steep.
 */
#define FLANK 3
/* One field may miss its place between the other's lines by this share of a line. */
#define OFFSET_SLACK 0.2
/* Halves are mingled if this share of the sides parts them. Interlaced fields have 0.5, and folded
 * ones 0.03. */
#define MINGLED 0.25

/* Mosaics. */

/* A column gets so many partners in the other half: its sides, and the next ring of that kind. */
#define CROSS_PARTNERS 12
/* They are found in at most so many rounds, each of which reaches a few cells farther. */
#define CROSS_ROUNDS 30
/* The gaps are filled so many times, each with the last filling as a guide. */
#define GAP_ROUNDS 5
/* A grid may be two halves wound together if this share of its columns have a far partner.
 * Fashion-MNIST has 0.3. */
#define WOUND 0.45
/* Green pixels are told from the colour cast of so many rows, in so many rounds that part red from
 * blue and as many that move all. */
#define CAST_ROWS 256
#define CAST_ROUNDS 3

/* Folds. */

/* On a sheet, none of a column's CLOSEST partners lies FAR cells away. */
#define CLOSEST 4
#define FAR 4
/* A layout is sound if under FEW_FAR of its columns break that rule, as Fashion-MNIST's 0.14 do,
 * and folded from MANY_FAR. */
#define FEW_FAR 0.2
#define MANY_FAR 0.25
/* A column in a patch has so many partners beside it, which is one more than a line gives. */
#define PATCH_PARTNERS 3

/* Wraps. */

/* A line wraps if its ends are more alike than two cells WRAP_REACH apart. In a line shorter than
 * LEAST_GIRTH, such cells would be nearer the other way round. */
#define WRAP_REACH 3
#define LEAST_GIRTH 7
/* An axis wraps if this share of its lines do. */
#define WRAPPED 0.7

/* Ghosts. */

/* Twins are suspected if this share of the columns are each other's first partner. A plain grid has
 * 0.7 at most. */
#define PAIRED 0.8
/* A ghost fainter than this misleads no search, and one stronger than COPY leaves too little to
 * unmix. */
#define FAINT_GHOST 0.25
#define COPY 0.98
/* One mirror must account for this share of the twins. */
#define MIRRORED 0.8
/* A mirror is tried if this share of the columns have their image in it among their partners. */
#define MIRROR_VOTES 0.25
/* Twins beside the mirror's axis have at most this share of the usual unlikeness between twins. */
#define AXIS_LIKENESS 0.5

#endif
