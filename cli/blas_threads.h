/* OpenBLAS starts a thread per core when it is loaded, and the library never uses them. They spin
 * for longer than a small fit takes. Each also maps a buffer, and under `ulimit -v` tries for ever.
 */
#ifndef CLI_BLAS_THREADS_H
#define CLI_BLAS_THREADS_H

/* The first thing that main() does. */
void stop_blas_threads(void);

#endif
