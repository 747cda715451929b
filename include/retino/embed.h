/* Manifold learning: coordinates for the rows of a table, or for the points of a distance matrix.
 * retino_model_apply() places new rows. */
#ifndef RETINO_EMBED_H
#define RETINO_EMBED_H

#include "layout.h"

typedef enum retino_embed_method {
    RETINO_EMBED_ISOMAP = 0,
    RETINO_EMBED_LLE = 1,
    RETINO_EMBED_MVU = 2,
    RETINO_EMBED_MDS = 3, /* classical */
    RETINO_EMBED_STRESS = 4,
    RETINO_EMBED_SPECTRAL = 5, /* Laplacian eigenmaps */
    RETINO_EMBED_TSNE = 6,
    RETINO_EMBED_UMAP = 7
} retino_embed_method;

typedef enum retino_metric {
    RETINO_METRIC_EUCLIDEAN = 0,
    RETINO_METRIC_COSINE = 1,
    RETINO_METRIC_CORRELATION = 2,
    RETINO_METRIC_MANHATTAN = 3,
    RETINO_METRIC_CHEBYSHEV = 4,
    RETINO_METRIC_BRAYCURTIS = 5,
    RETINO_METRIC_JACCARD = 6, /* of the columns that are not 0 */
    RETINO_METRIC_HAMMING = 7
} retino_metric;

typedef enum retino_pieces {
    RETINO_PIECES_BRIDGE = 0,
    RETINO_PIECES_FAIL = 1
} retino_pieces;

typedef enum retino_lle_variant {
    RETINO_LLE_STANDARD = 0,
    RETINO_LLE_MODIFIED = 1,
    RETINO_LLE_LTSA = 2,
    RETINO_LLE_HESSIAN = 3
} retino_lle_variant;

typedef enum retino_constraints {
    RETINO_CONSTRAINTS_AT_MOST = 0,
    RETINO_CONSTRAINTS_EQUAL = 1
} retino_constraints;

typedef enum retino_stress {
    RETINO_STRESS_METRIC = 0,
    RETINO_STRESS_SAMMON = 1,   /* pairs weigh 1 / distance */
    RETINO_STRESS_RELATIVE = 2, /* pairs weigh 1 / distance^2 */
    RETINO_STRESS_NONMETRIC = 3
} retino_stress;

typedef enum retino_init {
    RETINO_INIT_CLASSICAL = 0,
    RETINO_INIT_VARIANCE = 1, /* the columns of largest variance */
    RETINO_INIT_RANDOM = 2
} retino_init;

typedef enum retino_affinity {
    RETINO_AFFINITY_NEIGHBORS = 0,
    RETINO_AFFINITY_RBF = 1,  /* exp(-gamma distance^2) */
    RETINO_AFFINITY_GIVEN = 2 /* the source is a square matrix of affinities */
} retino_affinity;

/* Whether non-metric scaling lets the pairs of one given distance differ. */
typedef enum retino_ties {
    RETINO_TIES_FREE = 0,
    RETINO_TIES_KEPT = 1
} retino_ties;

typedef struct retino_embed_options {
    size_t size;
    int64_t method; /* retino_embed_method */
    int64_t dims;
    int64_t distances; /* the source is a square matrix of distances; a sparse one is a graph */
    int64_t metric;    /* retino_metric */
    int64_t seed;
    int64_t neighbors; /* RETINO_AUTO tries several, or several perplexities */
    double radius;     /* above 0, it takes the place of `neighbors` for Isomap and MVU */
    int64_t pieces;    /* retino_pieces */
    int64_t landmarks;
    int64_t prune;
    int64_t variant; /* retino_lle_variant */
    double regularization;
    int64_t constraints; /* retino_constraints */
    int64_t stress;      /* retino_stress */
    int64_t init;        /* retino_init */
    int64_t iterations;
    double tolerance;
    /* For stress, and the start for t-SNE and UMAP too; borrowed and read to their end. May be
     * NULL. */
    retino_source *start;   /* points x dims, in place of `init` */
    retino_source *weights; /* points x points */
    int64_t impute;         /* a missing value gets its column's mean, also in new rows */
    int64_t affinity;       /* retino_affinity */
    double gamma;           /* 0: one over the mean squared distance */
    int64_t approximate;    /* neighbours from 5,000 rows on, and not only beyond 20,000 */
    int64_t precise;        /* Isomap and classical scaling keep their distances as doubles */
    int64_t normalize;      /* non-metric stress: the distances get a mean square of about 1 */
    int64_t scale;          /* retino_scale, of each column, also in new rows */
    int64_t exact;          /* no approximation is chosen for many rows */
    int64_t compare;        /* tries the methods on a sample, and takes the best */
    int64_t ties;           /* retino_ties */
    int64_t starts;         /* of non-metric stress; 0: chosen */
    int64_t epochs;         /* of t-SNE and UMAP; 0: chosen */
    double learning_rate;   /* likewise */
    double perplexity, exaggeration, angle; /* of t-SNE */
    int64_t patience;
    double min_dist, spread, repulsion; /* of UMAP */
} retino_embed_options;

/* A row of the array "trials" has a retino_embed_method, its neighbours or perplexity or 0, its
 * trustworthiness, its continuity and its distance correlation. */
#define RETINO_TRIAL_FIGURES 5

/* Fills the options of retino_embed() with their defaults. */
RETINO_API void retino_embed_options_init(retino_embed_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_embed_option_set(void);

/* Reads the rest of the source into memory. The model's array "points" has the coordinates.
 * `options` may be NULL. */
RETINO_API retino_status retino_embed(retino_context *context, retino_source *source,
                                      const retino_embed_options *options, retino_model **model);

/* Each row's `neighbors` nearest others, nearest first, by the options `metric`, `distances` and
 * `approximate`, without which they are exact. The model has the arrays "indices" and "distances",
 * and serves for nothing else.
 */
RETINO_API retino_status retino_nearest_rows(retino_context *context, retino_source *source,
                                             const retino_embed_options *options,
                                             retino_model **model);

/* Judges any coordinates of the source's rows, as retino_embed() judges its own, by the options
 * that say how rows are measured. The model has those figures, and serves for nothing else.
 * `points` is rows x dims. */
RETINO_API retino_status retino_judge_points(retino_context *context, retino_source *source,
                                             const double *points, int64_t rows,
                                             const retino_embed_options *options,
                                             retino_model **model);

/* Gives the fitted coordinates with the rows' labels, as `points`. The model must outlive that
 * source. */
RETINO_API retino_status retino_embedding_points(retino_context *context, const retino_model *model,
                                                 retino_source **points);

/* Fills `matrix`, of rows x rows, with Isomap's path lengths, and `error` with its reconstruction
 * error as scikit-learn defines it. Either may be NULL. */
RETINO_API retino_status retino_isomap_paths(retino_context *context, const retino_model *model,
                                             double *matrix, double *error);

#endif
