/** The ledger commands. */
@NullMarked
package jobstats.cli.ledger;

import org.jspecify.annotations.NullMarked;
