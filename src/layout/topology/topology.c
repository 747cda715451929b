#include "layout/topology/topology.h"

#include "core/shape.h"

#include <math.h>
#include <stdio.h>

bool rt_is_recovered(const rt_topology *topology) {
    return topology->kind == RT_FLAT || topology->kind == RT_INTERLACED ||
           topology->kind == RT_CHESSBOARD || topology->kind == RT_GHOST;
}

const char *rt_topology_name(const rt_topology *topology) {
    static const char *const names[] = {[RT_RING] = "ring",
                                        [RT_CYLINDER] = "cylinder",
                                        [RT_TORUS] = "torus",
                                        [RT_PIECES] = "pieces",
                                        [RT_LAYERS] = "layers",
                                        [RT_INTERLACED] = "interlaced",
                                        [RT_INTERLACED_ASKEW] = "interlaced",
                                        [RT_CHESSBOARD] = "chessboard",
                                        [RT_GHOST] = "mirror ghost",
                                        [RT_TWINS] = "twins",
                                        [RT_FOLDED] = "folded",
                                        [RT_SHEARED] = "sheared",
                                        [RT_OTHER_SHAPE] = "other shape"};
    return names[topology->kind];
}

#define CUT_OPEN "it was cut open at an arbitrary place, so no cell is sure"
#define FIELDS "the odd and the even lines differ as the two fields of interlaced frames do"

static void describe_pieces(const rt_pieces *pieces, char *text, size_t size) {
    bool are_alike = pieces->count == 2 && 4 * pieces->size[1] >= 3 * pieces->size[0];
    snprintf(text, size,
             "the columns form %d separate pieces, of %s columns, as separate sensors %sgive; "
             "the data cannot tell how they lie to each other, so their placing is arbitrary",
             pieces->count, rt_describe_pieces(pieces).text,
             are_alike ? "or the two fields of interlaced frames " : "");
}

static void describe_shapes(const rt_lattice_region *given, const rt_lattice_region *better,
                            char *text, size_t size) {
    snprintf(text, size, "another %s fits the columns better, so no cell is sure: try --shape %s%s",
             better->lattice == given->lattice ? "shape" : "lattice",
             rt_shape_format(&better->shape).text,
             better->lattice == &rt_hexagonal_lattice  ? " --hex"
             : given->lattice == &rt_hexagonal_lattice ? " without --hex"
                                                       : "");
}

const char *rt_describe_topology(retino_context *context, rt_arena *arena,
                                 const rt_topology *topology) {
    char text[512];
    switch (topology->kind) {
    case RT_FLAT:
        return NULL;
    case RT_RING:
        return "the two ends are neighbours, so the line is a ring; " CUT_OPEN;
    case RT_CYLINDER:
        return "two opposite edges are neighbours, so the grid wraps around as a "
               "cylinder; " CUT_OPEN;
    case RT_TORUS:
        return "the grid wraps around along more than one axis, as a torus; " CUT_OPEN;
    case RT_PIECES:
        describe_pieces(&topology->pieces, text, sizeof text);
        break;
    case RT_LAYERS:
        return "the columns form two grids that show one scene, as two channels or the fields of "
               "interlaced frames do; the data cannot tell how they lie to each other, so no cell "
               "is sure";
    case RT_INTERLACED:
        return FIELDS "; each field was laid out alone, and the two were woven together";
    case RT_INTERLACED_ASKEW:
        return FIELDS "; they were woven together, but one may be shifted against the other, so no "
                      "cell is sure";
    case RT_CHESSBOARD:
        return "the columns are of two kinds that alternate as on a chessboard, as in a Bayer "
               "mosaic or an array whose halves are refreshed in turn; each was placed by its "
               "neighbours of the other kind";
    case RT_GHOST:
        snprintf(text, sizeof text,
                 "each image holds a ghost, its own mirror image at about %.0f%% of its strength; "
                 "the layout was found without the ghost, which stays in the values",
                 5 * round(20 * topology->share));
        break;
    case RT_TWINS:
        return "each column has a twin that shares most of its signal, as with a ghost image, "
               "interlaced frames or a sensor read twice; the data cannot tell where twins lie, so "
               "no cell is sure";
    case RT_FOLDED:
        return "many columns have their closest partners far away in the layout, as with a ghost "
               "image or interlaced frames; no flat grid explains that, so no cell is sure";
    case RT_SHEARED:
        return "the columns form a rectangle whose signal spreads along a diagonal, or else a "
               "parallelogram; "
               "the data cannot tell which, so the rectangle was taken and no cell is sure";
    case RT_OTHER_SHAPE:
        describe_shapes(&topology->given, &topology->better, text, sizeof text);
        break;
    }
    return rt_copy_text(context, arena, text);
}
