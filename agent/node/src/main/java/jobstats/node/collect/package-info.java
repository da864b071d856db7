/** What all collectors share. */
@NullMarked
package jobstats.node.collect;

import org.jspecify.annotations.NullMarked;
