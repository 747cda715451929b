/* The constants of the tests for a table that is not one flat sheet. They are judged by
 * bench/reliability.py. Only this folder includes them.
 */
#ifndef RT_LAYOUT_TOPOLOGY_TUNING_H
#define RT_LAYOUT_TOPOLOGY_TUNING_H

#define TRUSTED 0.9    /* the agreement from which a search can bear out a suspicion */
#define SETTLED 0.995  /* the agreement that no other layout could better */
#define SHEET_FIT 0.45 /* of the bonds; a layout with fewer side by side is no sheet */
#define ARBITRARY 0.5  /* the confidence left to a column whose cell rests on a choice */

/* Rivals. Packing is 0 for squares and 1 for hexagons, and noise moves it towards the other
 * lattice than the layout's. */
#define PACKING_SAMPLE 200     /* cells */
#define LEAST_PACKING_SAMPLE 6 /* as in 4 x 5 hexagons */
#define MAY_BE_HEXAGONS 0.5    /* on squares, the packing from which hexagons are tried */
#define HEXAGONS 0.4           /* that of a layout on hexagons, from which it is believed */
#define SQUARES 0.15           /* and under which squares are tried; photographs have about 0.12 */
#define RIVAL_FIT 0.6          /* of the bonds; a rival with less after the quick stages gives up */
#define BETTER_FIT 0.003 /* more than searches differ by, and less than one line cut off loses */
#define OVERHANG 0.7     /* of a line, that must grow beyond a shape to put it in doubt */
#define ROOMY_VOLUME 2.5 /* times the side of a full cube */

/* Pieces. */
#define LEAST_PIECE 9      /* columns; fewer are strays, and no sensor */
#define PIECE_RETRIES 3    /* with other seeds, for a grid whose runs disagree */
#define MAIN_PIECE 0.6     /* of the columns: more than the rest together, and than a field has */
#define ALL_BUT_STRAYS 0.9 /* of the columns; so large a piece is not hindered by the rest */

/* Fields. */
#define LARGEST_FIELD 0.56 /* of the columns, which allows five lines out of nine */
#define CREASE                                                                                     \
    1.5 /* The unlikeness across a crease is so many times that beside it. Fields have 1.8 or      \
           more, and the middle of Fashion-MNIST 1.2. */
#define LINK_POWER 3      /* so that many faint links across fields lose to a few within one */
#define FIELD_RIDGE 0.003 /* as for the bonds */
#define OVERLAY_SAMPLE 48 /* columns */
#define OVERLAID 0.4      /* of the sample; halves that only touch give about 0.15 */
#define EVEN_TIES 0.5     /* their lower quartile over the upper; halves that touch give 0.3 */
#define TRUE_BORDER 1.25  /* its likeness over the usual tie; fields have about 1 at most */
#define FLANK 3           /* cells from the peak, where it is still steep */
#define OFFSET_SLACK 0.2  /* lines of a field, by which the other may miss its place */
#define MINGLED 0.25      /* of the sides; interlaced fields have 0.5, and folded ones 0.03 */

/* A box is full if it has no more spare cells than so many sides of a square. */
#define STRAY_LINES 3

/* Folds. */
#define CLOSEST 4        /* partners, which on a sheet are never far */
#define FAR 4            /* cells */
#define FEW_FAR 0.2      /* of the columns, with a close partner far away; Fashion-MNIST has 0.14 */
#define PATCH_PARTNERS 3 /* one more than a line gives */
#define MANY_FAR 0.25    /* that make a layout a folded one */

/* Wraps. */
#define LEAST_GIRTH 7 /* cells, so that the third from one end is no nearer the other way round */
#define WRAP_REACH 3  /* cells; the ends of a line must be more alike than two so far apart */
#define WRAPPED 0.7   /* of the lines */

/* Ghosts. */
#define PAIRED 0.8        /* of the columns; on a plain grid 0.7 at most are each other's first */
#define FAINT_GHOST 0.25  /* the share under which a ghost misleads no search */
#define COPY 0.98         /* the share of a ghost from which too little is left to unmix */
#define MIRRORED 0.8      /* of the twins, for one mirror to account for them */
#define MIRROR_VOTES 0.25 /* of the columns, whose mirror image is among their partners */
#define AXIS_LIKENESS 0.5 /* the unlikeness of twins beside the mirror's axis, over that of all */

#endif
