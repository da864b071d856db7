/** What every program on the JVM shares: its common options, its log and its exit status. */
@NullMarked
package jobstats.service.program;

import org.jspecify.annotations.NullMarked;
