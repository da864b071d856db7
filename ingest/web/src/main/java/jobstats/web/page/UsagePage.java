package jobstats.web.page;

import java.util.Optional;
import jobstats.web.usage.Breakdown;

/** The managers' view; {@code breakdown} is empty while it is being counted. */
public record UsagePage(Filters filters, Optional<Breakdown> breakdown) {}
