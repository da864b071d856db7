/** The HTTP ports, and who may read them. */
@NullMarked
package jobstats.node.port;

import org.jspecify.annotations.NullMarked;
