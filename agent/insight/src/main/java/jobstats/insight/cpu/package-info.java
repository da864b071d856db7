/** CPU models, and the energy that their cores are estimated to use. */
@NullMarked
package jobstats.insight.cpu;

import org.jspecify.annotations.NullMarked;
