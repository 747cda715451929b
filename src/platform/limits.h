/* What the machine, a container and `ulimit` leave to this process. */
#ifndef RT_PLATFORM_LIMITS_H
#define RT_PLATFORM_LIMITS_H

/* A limit that is not set is INFINITY. */
typedef struct rt_limits {
    double installed;     /* bytes */
    double container;     /* bytes, from the control groups */
    double address_space; /* bytes, from RLIMIT_AS and RLIMIT_DATA */
    int cores;            /* that the process may run on, and has the CPU time for */
} rt_limits;

rt_limits rt_find_limits(void);

/* Lowers `container` and `cores` to what the process's control groups and their ancestors allow, in
 * version 1 or 2. `root` goes before every path, and is "" for the system's own files. */
void rt_apply_cgroups(const char *root, rt_limits *limits);

/* RLIMIT_AS or RLIMIT_DATA, whichever is less. */
double rt_address_space_limit(void);

/* Applies the limits of a container, on a system that has such. */
void rt_apply_container(rt_limits *limits);

#endif
