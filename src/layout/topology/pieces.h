/* Groups of columns that little or nothing ties to each other, and their layouts one by one. */
#ifndef RT_LAYOUT_TOPOLOGY_PIECES_H
#define RT_LAYOUT_TOPOLOGY_PIECES_H

#include "layout/topology/sheet.h"

#define RT_MOST_PIECES 16 /* that get a search of their own */

/* The connected pieces of the graph of partners that correlate beyond chance. The
 * count leaves out strays, whose pieces come last. */
retino_status rt_find_pieces(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *usable, rt_pieces *pieces);

/* Gathers the columns along their strongest affinities, into pieces of at most a little over half
 * of them. Two fields give just two. */
retino_status rt_find_halves(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *usable, rt_pieces *halves);

/* Pieces on a plane of square cells, each in a box of its own. */
typedef struct rt_patchwork {
    const rt_partner_graph *usable;
    rt_pieces pieces;
    int32_t box[RT_MOST_PIECES][2];
    int32_t (*cell)[2]; /* of each column, in its piece's box */
    double *confidence; /* of that cell */
    double agreement, fit;
    int grids; /* how many pieces are, from the largest down */
} rt_patchwork;

/* Gives up, with `grids` at 0, unless the largest piece is a grid. */
retino_status rt_search_pieces(retino_context *context, rt_arena *arena,
                               const rt_search_problem *problem, const rt_pieces *pieces,
                               rt_patchwork *patchwork);

/* Turns 0 to 7: bit 2 transposes, and then bits 0 and 1 mirror the rows and the columns. */
enum {
    RT_TRANSPOSE = 4,
    RT_BOX_TURNS = 8
};
void rt_turn_piece(rt_patchwork *patchwork, int piece, int turn);

#endif
