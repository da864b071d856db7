/** What a summary should say, worked out by none of the product's arithmetic. */
@NullMarked
package jobstats.lab.truth;

import org.jspecify.annotations.NullMarked;
