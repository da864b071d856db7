/** The weekly mail to wasteful users, to PIs and to the admins. */
@NullMarked
package jobstats.insight.digest;

import org.jspecify.annotations.NullMarked;
