@NullMarked
package jobstats.node.traffic;

import org.jspecify.annotations.NullMarked;
