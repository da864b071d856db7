/** What Java cannot ask of Linux by itself. The calls into libc work only in the native binary. */
@NullMarked
package jobstats.core.posix;

import org.jspecify.annotations.NullMarked;
