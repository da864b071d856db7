/** Connections for programs that use a database from several threads. */
@NullMarked
package jobstats.service.sql;

import org.jspecify.annotations.NullMarked;
