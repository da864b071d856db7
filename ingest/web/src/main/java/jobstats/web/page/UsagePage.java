package jobstats.web.page;

import java.util.Optional;
import jobstats.web.usage.SearchTotals;

/** The managers' view; {@code totals} is empty while it is being counted. */
public record UsagePage(Filters filters, Optional<SearchTotals> totals) {}
