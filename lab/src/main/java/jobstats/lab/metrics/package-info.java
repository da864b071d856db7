/** A real metrics server on loopback, a way to fill it, and a stand-in that misbehaves. */
@NullMarked
package jobstats.lab.metrics;

import org.jspecify.annotations.NullMarked;
