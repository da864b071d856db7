/**
 * A user's own carbon ledger: {@code batch}, {@code process}, {@code ledger} and {@code forecast}.
 */
@NullMarked
package jobstats.cli.ledger;

import org.jspecify.annotations.NullMarked;
