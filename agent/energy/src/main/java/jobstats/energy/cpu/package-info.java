/** CPU models, and the energy that their cores are estimated to use. */
@NullMarked
package jobstats.energy.cpu;

import org.jspecify.annotations.NullMarked;
