/** Jobs' CPU time and memory, from their cgroups. */
@NullMarked
package jobstats.node.cgroup;

import org.jspecify.annotations.NullMarked;
