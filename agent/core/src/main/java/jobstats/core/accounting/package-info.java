@NullMarked
package jobstats.core.accounting;

import org.jspecify.annotations.NullMarked;
