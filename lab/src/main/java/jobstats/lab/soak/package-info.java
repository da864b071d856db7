/** Real jobs run while what the product depends on is killed, and the product too. */
@NullMarked
package jobstats.lab.soak;

import org.jspecify.annotations.NullMarked;
