/** Lists as tables, CSV and JSON. */
@NullMarked
package jobstats.insight.table;

import org.jspecify.annotations.NullMarked;
