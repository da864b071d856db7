/** CSV files as spreadsheets and editors save them. */
@NullMarked
package jobstats.energy.table;

import org.jspecify.annotations.NullMarked;
