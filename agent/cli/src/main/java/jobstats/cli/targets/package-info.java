@NullMarked
package jobstats.cli.targets;

import org.jspecify.annotations.NullMarked;
