/* Stand-ins for a library's JNI functions, which load it at their first call. Linux x86-64. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* No such function takes a double or more than twelve words. Both result registers are passed on. */
typedef struct { long integer; double real; } Result;
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l
typedef Result (*Function)(PARAMETERS);

static Function find(const char *library, const char *name) {
  void *loaded = dlopen(library, RTLD_NOW);
  Function found = loaded ? dlsym(loaded, name) : NULL;
  if (!found) { fprintf(stderr, "jobstats: %s\n", dlerror()); _Exit(1); }
  return found;
}

#define LAZY(library, name) Result name(PARAMETERS) { \
  static _Atomic Function real; \
  if (!real) real = find(library, #name); \
  return real(a, b, c, d, e, f, g, h, i, j, k, l); \
}
