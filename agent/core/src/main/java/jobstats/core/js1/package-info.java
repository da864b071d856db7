/** The JS1 format: a marker, or gzipped JSON in base64. No I/O. */
@NullMarked
package jobstats.core.js1;

import org.jspecify.annotations.NullMarked;
