/** Reads text files, and replaces files whole. */
@NullMarked
package jobstats.core.file;

import org.jspecify.annotations.NullMarked;
