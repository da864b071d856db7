/** CSV files as spreadsheets and editors save them. */
@NullMarked
package jobstats.insight.table;

import org.jspecify.annotations.NullMarked;
