/**
 * The benchmark. Each class here whose name ends in Suite is found and run, so a new one needs no
 * entry.
 */
@NullMarked
package jobstats.lab.bench;

import org.jspecify.annotations.NullMarked;
