package jobstats.cli.usage;

import java.util.List;
import java.util.Optional;
import jobstats.insight.usage.CapacityText;
import jobstats.insight.usage.UsageTally;

/**
 * A table of usage, or a part of one, from either source.
 *
 * @param caveats what the reader has to know, in whole sentences
 * @param narrowed whether it lacks jobs that were asked for, as the caller may not see them
 * @param pricing sentences on the rates
 * @param capacity in words, if it was asked for
 * @param next what the server goes on after, if more parts follow
 */
record UsageAnswer(
    UsageTally tally,
    List<String> caveats,
    boolean narrowed,
    Optional<String> pricing,
    CapacityText capacity,
    Optional<String> next) {}
