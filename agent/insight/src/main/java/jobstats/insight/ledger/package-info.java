/** A user's own carbon ledger, in GUILT's files. */
@NullMarked
package jobstats.insight.ledger;

import org.jspecify.annotations.NullMarked;
