/** CSV files as spreadsheets and editors save them. */
@NullMarked
package jobstats.core.csv;

import org.jspecify.annotations.NullMarked;
