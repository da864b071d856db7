/** A user's own carbon ledger, in GUILT's files. */
@NullMarked
package jobstats.energy.ledger;

import org.jspecify.annotations.NullMarked;
