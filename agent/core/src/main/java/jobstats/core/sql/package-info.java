/** Connections to MariaDB and MySQL. */
@NullMarked
package jobstats.core.sql;

import org.jspecify.annotations.NullMarked;
