/* The constants of the site search, as bench/scorecard.py judges them. A column on its true site is
 * worth about 1, which is the unit of temperatures, matches and gains. Only this folder includes
 * them. */
#ifndef RT_LAYOUT_SITE_SEARCH_TUNING_H
#define RT_LAYOUT_SITE_SEARCH_TUNING_H

/* So many near sites surround one. Swaps, growth and paths go among them. */
#define RING 8
/* A gain or a weight under this is only the rounding of floats. */
#define ROUNDING 1e-5

/* The judge. */

/* Each column is tied to so many partners, and each site to so many others: two rings and a little
 * more. */
#define TIES 20
/* Closeness is -ln(distance / spacing + CORE), which stays finite for sites that nearly touch. */
#define CORE 0.1
/* Correlations are capped here, so that the tie between near copies stays finite too. */
#define MOST_CORRELATION 0.9999
/* Two rival metrics stretch and shrink one axis by this factor, and mixes cover what lies between.
 */
#define STRETCH 2.5
/* A mixed weight under this is dropped. That between neighbours is about 0.3. */
#define FAINT_TIE 0.01F
/* Views are much alike, so the fit of their shares needs this ridge, and so many sweeps to settle.
 */
#define RIDGE 0.01
#define DESCENT_SWEEPS 200

/* Starts. */

/* A plane is tried every 30 degrees, with and without a mirror. */
#define TURNS 24
/* Paths from so many points are enough for a rough outline. */
#define LANDMARKS 128
/* Isomap's residual variance on a plane is under this for a cap, and over it for a ball. */
#define FLAT_ENOUGH 0.08
/* So many runs of a heat grow from a seed, since one on the rim is often misplaced. */
#define SEEDS 6
/* A seed is judged once it has grown to so many columns: itself, its ring and a few more. */
#define SEED_PATCH 14

/* Graduated assignment. */

/* Prices carry over from step to step, so this many rounds of Sinkhorn's scaling keep them
 * balanced. */
#define BALANCINGS 3
/* A share of a site under this is left out of the fields. */
#define NEGLIGIBLE 0.01F
/* A step goes this far towards the new shares, as whole steps make neighbours swing. */
#define STEP_SHARE 0.7F
/* Regions slide at the first temperature, and single columns have settled by the last. */
#define HOT 0.2
#define COLD 0.04
/* Some layouts melt at the full temperature, so each annealing starts at a random share of it, from
 * this up. */
#define COOLEST 0.4
/* So many sweeps of swaps place the columns that freezing pushed aside. */
#define TIDYING_SWEEPS 10

/* Regrowth. */

/* A site's priority is its best column's match, plus so many times that column's lead over the
 * next. */
#define LEAD 1.5F
/* A match is the products less a caution times half the squares. Under 1, a match on many ties
 * beats one on few. No one value suits all parts, so each regrowth draws its own from this range.
 */
#define LEAST_CAUTION 0.6
#define MOST_CAUTION 0.95
/* A regrown layout is annealed for so many steps. */
#define REGROWN_STEPS 6

/* Sweeps along a strip. */

/* A site may take any of the next so many columns, which is two rows of a wide probe. */
#define LOOKAHEAD 8
/* A sweep moves at most so many vacancies past any height. */
#define MOST_SLIP 2
/* So many paths go on for each count of vacancies. */
#define BEAM 10

/* The tournament. A round's plan has its steps of annealing, its regrowths, and the runs that go
 * on. */

/* So many runs of a heat get full rounds. Two of them are likely to agree on an easy array. */
#define FINALISTS 4
#define OPENING_ROUND                                                                              \
    { 12, 1, FINALISTS }
#define FULL_ROUND                                                                                 \
    { 30, 4, FINALISTS, true }
/* A gain in the match of this much earns another round, or another heat. */
#define HELPFUL 0.002
/* Moving every column off a map costs that too, but at most this, which is well under what one seam
 * does. */
#define MAP_PRIOR 0.2
/* A layout that matches this well and was found twice needs no further view. */
#define CLEAN_MATCH 0.95
/* No layout that matched less than this was worth more work. Features with no geometry reach 0.58.
 */
#define HOPELESS_MATCH 0.65
/* A view whose ties have this cosine with those of one that was tried gets no heat of its own. */
#define ALIKE_VIEWS 0.93
/* The search ends after PATIENT_COLUMNS / columns heats without a gain, but from one to four cycles
 * of the four kinds of heat. Half as many do once a layout was found twice. */
#define PATIENT_COLUMNS 1000
#define CYCLE 4

/* Trials. */

/* A column is sure if, of so many trials, at most LAPSES move it. The judge places vacancies
 * poorly, so in an array that has some, none may. */
#define TRIALS 16
#define LAPSES 2
/* Trials add noise to evidence that has its own. So a column that moves in a share p of them is
 * wrong only about p to this power of the time. */
#define DOUBT_POWER 1.6
#define TRIAL_ROUND                                                                                \
    { 20, 1, TRIALS, true }
/* Residuals are alike between near pairs, so they mislead as this multiple of independent ones
 * would. */
#define TIE_NOISE 1.2
/* A site's toll lies within this of 0. A vacancy on its true site gains about as much. */
#define VACANCY_NOISE 0.2

/* Parts. */

/* A tie counts by the partners that its ends share, plus this, so that it counts in a part of two.
 */
#define LONE_TIE 0.1
/* A group may grow to so many times the largest part, lest a stray keep two halves of it apart. */
#define OVERFLOW_SHARE 1.2
/* The groups are those of the parts if this share of the columns finds room. */
#define WELL_HOUSED 0.85

/* Anchors. Missing them costs ANCHOR_COST times the mean of their distances in spacings, less one,
 * and held from NEAR_MISS to ANCHOR_REACH. So even the site next door chooses the side of a strip.
 */
#define ANCHOR_COST 0.05
#define NEAR_MISS 0.2
#define ANCHOR_REACH 3.0
/* The recording contradicts an anchor that matches its site by under this share of the layout's
 * match. */
#define STRAY_MATCH 0.4

#endif
