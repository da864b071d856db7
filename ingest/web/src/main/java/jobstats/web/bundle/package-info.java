/** Energy bundles in EnergyScopium's layout: making ours, and reading anyone's. */
@NullMarked
package jobstats.web.bundle;

import org.jspecify.annotations.NullMarked;
