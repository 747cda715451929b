/* What a method works on, and the descriptor that says all that other code may know of it. */
#ifndef RT_MANIFOLD_METHODS_METHOD_H
#define RT_MANIFOLD_METHODS_METHOD_H

#include "core/matching/row_names.h"
#include "core/model.h"
#include "manifold/neighbour_graph.h"
#include "manifold/points.h"
#include "manifold/scaling.h"

/* The steps of the sparse eigensolvers grow with the rows, and so does their memory. */
enum {
    RT_MOST_EIGEN_ROWS = 100000
};

/* What the solvers report. A method adds to it, so that it covers all the pieces of a graph. */
typedef struct rt_account {
    int64_t iterations;
    bool hit_limit;
    double objective; /* MVU's variance, or LLE's reconstruction error */
    double violation;
} rt_account;

/* The table behind a space of rows. */
typedef struct rt_job_rows {
    rt_points *points;
    double *weights;         /* of the pairs, as given; may be NULL */
    const double *gapped;    /* the distance matrix as given, when it has gaps */
    const int32_t *first_of; /* for each row, the first that equals it */
    rt_row_names names;
} rt_job_rows;

typedef struct rt_embed_job {
    const rt_space *space;
    const rt_job_rows *rows;      /* NULL when the points are not the rows of a table */
    retino_embed_options options; /* with the radius in the space's units */
    rt_arena *arena;              /* owns what follows */
    retino_model *model;          /* gets the method's own facts */
    double unit;                  /* what a distance of 1 stands for in those facts */

    /* For stress, each of which may be NULL: count x dims, and count x count. */
    const double *start;
    double *weights;

    rt_neighbourhood near;
    rt_embedding embedding;
    rt_account account;
    double landmark_error; /* as rt_landmark_error() gives it; 0 without landmarks */
    bool has_no_unit;      /* a method sets it when its coordinates are not lengths of the space */
} rt_embed_job;

/* How a new row gets its coordinates. */
typedef enum rt_placement {
    RT_PLACE_BY_COMPONENTS,
    RT_PLACE_BY_DISTANCES, /* classical scaling of its distances to the anchors */
    RT_PLACE_BY_PATHS,     /* the same, of its paths through the graph */
    RT_PLACE_BY_STRESS,
    RT_PLACE_BY_NEIGHBOURS, /* as the same mixture of them as in the input */
    RT_PLACE_BY_AFFINITY,   /* Nystrom's formula */
    RT_PLACE_BY_FORCES      /* where its neighbours pull it */
} rt_placement;

/* The options that only some methods take. */
enum {
    RT_TAKES_LANDMARKS = 1 << 0,
    RT_TAKES_PRUNE = 1 << 1,
    RT_TAKES_RADIUS = 1 << 2,
    RT_TAKES_VARIANT = 1 << 3,
    RT_TAKES_CONSTRAINTS = 1 << 4,
    RT_TAKES_STRESS = 1 << 5,
    RT_TAKES_START = 1 << 6,   /* `init` or `start` */
    RT_TAKES_WEIGHTS = 1 << 7, /* and so gives a missing distance the weight 0 */
    RT_TAKES_AFFINITY = 1 << 8,
    RT_TAKES_GRAPH = 1 << 9, /* a sparse one, with no need of the other distances */
    RT_TAKES_PERPLEXITY = 1 << 10,
    RT_TAKES_CURVE = 1 << 11,
    RT_TAKES_EPOCHS = 1 << 12
};

/* The forms of a method, of which its model records one as "variant". */
typedef struct rt_variants {
    const char *const *names; /* NULL for a method with one form */
    int64_t (*chosen)(const retino_embed_options *options);
    const rt_placement *placements; /* by variant; NULL when they all have the method's */
} rt_variants;

typedef struct rt_method {
    retino_status (*run)(retino_context *context, rt_embed_job *job);

    /* Beyond the neighbour graph and the result, with k neighbours for each of `count` points.
     * NULL only for a method `on_euclidean_rows`, which needs no more than the table. */
    double (*bytes_per_point)(const retino_embed_options *options, double count, double k);

    /* Sets the options that let the method serve so many rows. May be NULL. */
    void (*scale_up)(int64_t rows, retino_embed_options *options);
    /* More rows than the first are refused. Of more than the second, a sample is fitted and the
     * rest are placed. 0 is no limit. */
    int32_t most_rows, most_fitted;

    /* Adds facts from the account, once every piece is done. May be NULL. */
    void (*add_facts)(retino_context *context, const rt_embed_job *job);

    /* A quicker way to the same result on Euclidean rows. May be NULL. */
    const struct rt_method *on_euclidean_rows;

    unsigned takes;
    rt_variants variants;
    rt_placement placement;
    bool uses_neighbours;
    bool runs_by_piece; /* where the neighbour graph falls apart */
    bool iterates;
    bool has_unit_axes;       /* the axes have a length of their own, whatever the input's unit */
    bool needs_values;        /* and not only distances */
    bool has_neighbour_count; /* `neighbors`, or a perplexity, which a comparison varies */
} rt_method;

/* Whether placing a new row needs the fitted rows, which the model must then keep. */
static inline bool rt_keeps_rows(const rt_method *method) {
    return method->placement != RT_PLACE_BY_COMPONENTS;
}

extern const rt_method rt_isomap_method, rt_lle_method, rt_mvu_method, rt_mds_method,
    rt_stress_method, rt_spectral_method, rt_tsne_method, rt_umap_method;
extern const char *const rt_variant_names[], *const rt_stress_names[], *const rt_affinity_names[];

#endif
