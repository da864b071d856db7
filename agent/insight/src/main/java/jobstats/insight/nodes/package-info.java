@NullMarked
package jobstats.insight.nodes;

import org.jspecify.annotations.NullMarked;
