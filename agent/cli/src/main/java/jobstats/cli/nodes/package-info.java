@NullMarked
package jobstats.cli.nodes;

import org.jspecify.annotations.NullMarked;
