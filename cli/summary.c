#include "command.h"
#include "terminal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define LINE "%-19s"
#define VALUES_SHOWN 6
#define COLUMNS_SHOWN 12
#define SURE 0.9

static void print_shape(FILE *to, const retino_model *model) {
    retino_shape list;
    const int64_t *extents = retino_model_array(model, "shape", NULL, &list);
    for (int64_t axis = 0; axis < list.extent[0]; axis++)
        fprintf(to, "%s%" PRId64, axis ? "x" : "", extents[axis]);
}

static void print_statuses(FILE *to, const retino_model *model) {
    retino_shape list;
    const uint8_t *statuses = retino_model_array(model, "status", NULL, &list);
    fprintf(to, LINE "%" PRId64, "columns", list.extent[0]);
    const char *name, *joint = ": ";
    for (int status = 0; (name = retino_column_status_name(status)); status++) {
        int64_t count = 0;
        for (int64_t column = 0; column < list.extent[0]; column++)
            count += statuses[column] == status;
        if (count > 0) {
            fprintf(to, "%s%" PRId64 " %s", joint, count, name);
            joint = ", ";
        }
    }
    fputc('\n', to);
}

static void print_list(FILE *to, const retino_model *model, const char *name, const char *title) {
    retino_type type;
    retino_shape list;
    const double *values = retino_model_array(model, name, &type, &list);
    if (!values || type != RETINO_FLOAT64 || list.axes != 1 || list.extent[0] == 0)
        return;
    fprintf(to, LINE, title);
    for (int64_t i = 0; i < list.extent[0] && i < VALUES_SHOWN; i++)
        fprintf(to, "%s%.4g", i ? "  " : "", values[i]);
    fputc('\n', to);
}

static void print_verdict(FILE *to, const retino_model *model) {
    const char *structure = retino_model_text(model, "structure");
    double dimension = retino_model_number(model, "dimension");
    fprintf(to, LINE, "structure");
    double sites = retino_model_number(model, "sites");
    if (structure && strcmp(structure, "grid") == 0)
        fprintf(to, "grid: a lattice of dimension %.0f was recovered\n", dimension);
    else if (structure && sites > 0 && strcmp(structure, "manifold") == 0)
        fprintf(to, "manifold: the columns were matched with %.0f sites; trust the sure ones\n",
                sites);
    else if (sites > 0)
        fprintf(to,
                "none: the recording does not tell which column lies on which of the %.0f sites\n",
                sites);
    else if (structure && strcmp(structure, "manifold") == 0 &&
             strcmp(retino_model_text(model, "method"), "free") == 0)
        fprintf(to, "manifold: the columns lie in a space of dimension %.0f\n", dimension);
    else if (structure && strcmp(structure, "manifold") == 0)
        fprintf(to,
                "manifold: the columns lie in a space of dimension %.0f, but no lattice was\n" LINE
                "recovered; the layout is an arrangement, not a recovered geometry\n",
                dimension, "");
    else
        fprintf(
            to,
            "none: the layout is an arrangement of related columns, not a recovered geometry\n");
}

static void print_confidence(FILE *to, const retino_model *model) {
    double agreement = retino_model_number(model, "agreement");
    if (isnan(agreement))
        return;
    retino_shape list;
    const double *confidence = retino_model_array(model, "confidence", NULL, &list);
    int64_t sure = 0;
    for (int64_t column = 0; column < list.extent[0]; column++)
        sure += confidence[column] >= SURE;
    fprintf(to, LINE "%" PRId64 " columns have %g or more; independent searches agree on %.1f%%\n",
            "confidence", sure, SURE, 100 * agreement);
}

static void print_number(FILE *to, const retino_model *model, const char *name, const char *title) {
    double value = retino_model_number(model, name);
    if (!isnan(value))
        fprintf(to, LINE "%.6g\n", title, value);
}

static void print_untested(FILE *to, const retino_model *model) {
    int64_t columns = (int64_t)retino_model_number(model, "columns"), runs = 0;
    fprintf(to, LINE, "not tested");
    for (int64_t first = 0, last; first < columns; first = last + 1) {
        for (last = first;
             retino_check_is_untested(model, first) && retino_check_is_untested(model, last + 1);)
            last++;
        if (!retino_check_is_untested(model, first) || runs++ >= COLUMNS_SHOWN)
            continue;
        fprintf(to, "%s%" PRId64, runs > 1 ? ", " : "the places of columns ",
                retino_layout_input_column(model, first));
        if (last > first)
            fprintf(to, "–%" PRId64, retino_layout_input_column(model, last));
    }
    fprintf(to, "%s%sa mirror or a turn of the whole array, or of a whole shank\n",
            runs > COLUMNS_SHOWN ? " and more" : "", runs ? "; " : "");
}

/* Those that contradict the map deserve a look, though no fault explains them. */
static void print_channels(FILE *to, const retino_model *model) {
    const char *verdict, *reason;
    int64_t columns = 0, confirmed = 0, untestable = 0;
    for (; (verdict = retino_check_channel(model, columns, &reason)); columns++) {
        confirmed += strcmp(verdict, "confirmed") == 0;
        untestable += reason != NULL;
    }
    if (columns > 0)
        fprintf(to, LINE "%" PRId64 " confirmed, %" PRId64 " faulty, %" PRId64 " untestable\n",
                "channels", confirmed, columns - confirmed - untestable, untestable);
    for (int64_t column = 0, shown = 0; column < columns && shown < COLUMNS_SHOWN; column++) {
        const char *name = retino_model_column_name(model, column);
        if (!retino_check_is_odd(model, column))
            continue;
        retino_check_channel(model, column, &reason);
        fprintf(to, LINE "column %" PRId64 "%s", shown++ ? "" : "odd",
                retino_layout_input_column(model, column), name ? " (" : "");
        terminal_print_text(to, name ? name : "");
        fprintf(to, "%s: %s\n", name ? ")" : "", reason);
    }
}

static void print_coverage(FILE *to, const retino_model *model) {
    double given = retino_model_number(model, "map_agreement"),
           corrected = retino_model_number(model, "corrected_agreement");
    if (isnan(given))
        return;
    fprintf(to, LINE "%.2f of at most 1", "agreement", given);
    if (corrected != given)
        fprintf(to, " as given, and %.2f once corrected", corrected);
    fputc('\n', to);
    print_untested(to, model);
}

void print_faults(FILE *to, const retino_model *model) {
    retino_fault fault;
    int64_t count = 0;
    for (; retino_fault_at(model, count, &fault, sizeof fault); count++) {
        fprintf(to, "%-10s column%s", fault.kind, fault.count > 1 ? "s" : "");
        for (int64_t i = 0; i < fault.count && i < COLUMNS_SHOWN; i++) {
            const char *name = retino_model_column_name(model, fault.columns[i]);
            fprintf(to, "%s %" PRId64, i ? "," : "",
                    retino_layout_input_column(model, fault.columns[i]));
            if (name) {
                fputs(" (", to);
                terminal_print_text(to, name);
                fputc(')', to);
            }
        }
        if (fault.count > COLUMNS_SHOWN)
            fprintf(to, " and %" PRId64 " more", fault.count - COLUMNS_SHOWN);
        if (fault.from_row > 0)
            fprintf(to, ", from about row %" PRId64, fault.from_row);
        if (fault.until_row > 0)
            fprintf(to, ", until about row %" PRId64, fault.until_row);
        fputs(": ", to);
        if (fault.description) {
            terminal_print_text(to, fault.description);
            fputs("; ", to);
        }
        terminal_print_text(to, fault.evidence);
        fputc('\n', to);
    }
    if (retino_model_text(model, "doubt")) {
        fputs("Undecided: ", to);
        terminal_print_text(to, retino_model_text(model, "doubt"));
        fputs(".\n", to);
    } else if (count == 0) {
        fputs("The recording shows no fault in the map.\n", to);
    }
    print_channels(to, model);
    print_coverage(to, model);
}

static void print_layout(FILE *to, const retino_model *model) {
    fprintf(to, LINE, "layout");
    print_shape(to, model);
    if (retino_model_text(model, "lattice"))
        fputs(" hexagonal", to);
    if (retino_model_number(model, "channels") > 1)
        fprintf(to, " with %.0f channels", retino_model_number(model, "channels"));
    fprintf(to, ", by the %s method, from %.0f rows\n", retino_model_text(model, "method"),
            retino_model_number(model, "rows"));
    if (retino_model_number(model, "fault_count") >= 0)
        print_faults(to, model);
    else
        print_verdict(to, model);
    const char *view = retino_model_text(model, "view");
    if (view && strcmp(view, "plain values") != 0) {
        fprintf(to, LINE, "view");
        terminal_print_text(to, view);
        fputc('\n', to);
    }
    print_statuses(to, model);
    print_confidence(to, model);
    if (retino_model_number(model, "modules") > 0)
        print_number(to, model, "modules", "modules");
    if (retino_model_text(model, "symmetries"))
        fprintf(to, LINE "%s\n", "open symmetries", retino_model_text(model, "symmetries"));
}

static void print_trials(FILE *to, const retino_model *model) {
    retino_shape shape;
    retino_type type;
    const double *trial = retino_model_array(model, "trials", &type, &shape);
    if (!trial || type != RETINO_FLOAT64 || shape.axes != 2 ||
        shape.extent[1] != RETINO_TRIAL_FIGURES)
        return;
    const char *const *methods = retino_option_at(retino_embed_option_set(), 0)->choices;
    fprintf(to, "%-9s %10s %16s %11s %13s\n", "trial", "neighbours", "trustworthiness",
            "continuity", "global shape");
    for (int64_t i = 0; i < shape.extent[0]; i++, trial += RETINO_TRIAL_FIGURES)
        if (trial[0] >= 0 && trial[0] <= RETINO_EMBED_UMAP)
            fprintf(to, "%-9s %10.0f %16.3f %11.3f %13.3f\n", methods[(int)trial[0]], trial[1],
                    trial[2], trial[3], trial[4]);
    fputc('\n', to);
}

static void print_embedding(FILE *to, const retino_model *model) {
    retino_shape shape;
    print_trials(to, model);
    retino_model_array(model, "points", NULL, &shape);
    fprintf(to, LINE "%" PRId64 " rows in %" PRId64 " dimension%s, by the %s method\n", "embedding",
            shape.extent[0], shape.extent[1], shape.extent[1] == 1 ? "" : "s",
            retino_model_text(model, "method"));
    if (retino_model_array(model, "trials", NULL, NULL) &&
        isnan(retino_model_number(model, "perplexity")))
        print_number(to, model,
                     isnan(retino_model_number(model, "graph_neighbors")) ? "neighbors"
                                                                          : "graph_neighbors",
                     "neighbours");
    print_number(to, model, "perplexity", "perplexity");
    print_list(to, model, "axis_shares", "share of each axis");
    double judged = retino_model_number(model, "quality_points");
    if (judged > 0) {
        fprintf(to, LINE "%.4f", "trustworthiness", retino_model_number(model, "trustworthiness"));
        fprintf(to, judged < (double)shape.extent[0] ? ", from %.0f rows\n" : "\n", judged);
    }
    print_number(to, model, "continuity", "continuity");
    print_number(to, model, "distance_correlation", "global shape");
    print_number(to, model, "neighbor_recall", "neighbour recall");
    print_number(to, model, "landmark_error", "landmark error");
    print_number(to, model, "dimension", "likely dimension");
    print_number(to, model, "pruned_edges", "edges pruned");
}

static void print_map(FILE *to, const retino_model *model) {
    fprintf(to, LINE, "map");
    print_shape(to, model);
    fprintf(to, " %s%s, by the %s method, from %.0f rows in %.0f epochs\n",
            retino_model_text(model, "lattice"),
            retino_model_number(model, "torus") == 1 ? " torus" : "",
            retino_model_text(model, "method"), retino_model_number(model, "rows"),
            retino_model_number(model, "epochs"));
    print_number(to, model, "quantization_error", "quantisation error");
    print_number(to, model, "topographic_error", "topographic error");
    print_number(to, model,
                 isnan(retino_model_number(model, "cluster_count")) ? "clusters" : "cluster_count",
                 "clusters");
}

void print_summary(FILE *to, const retino_model *model) {
    if (strcmp(retino_model_text(model, "kind"), "layout") == 0)
        print_layout(to, model);
    else if (strcmp(retino_model_text(model, "kind"), "som") == 0)
        print_map(to, model);
    else
        print_embedding(to, model);
    print_number(to, model, "kruskal_stress", "Kruskal's stress");
    if (isnan(retino_model_number(model, "kruskal_stress")))
        print_number(to, model, "stress", "stress");
    print_number(to, model, "kl_divergence", "KL divergence");
    print_number(to, model, "residual_variance", "residual variance");
    print_number(to, model, "objective", "objective");
    print_number(to, model, "constraint_violation", "worst violation");
    if (retino_model_text(model, "stopped"))
        fprintf(to, LINE "%.0f, %s\n", "iterations", retino_model_number(model, "iterations"),
                strcmp(retino_model_text(model, "stopped"), "converged") == 0 ? "converged"
                                                                              : "not converged");
    print_list(to, model, "eigenvalues", "eigenvalues");
    print_list(to, model, "eigenvalue_ratios", "their ratios");
    if (retino_model_text(model, "advice"))
        fprintf(to, LINE "%s\n", "advice", retino_model_text(model, "advice"));
}
