package jobstats.insight.digest;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;

/** What a digest asks of Slurm's accounting for all of its mails together. */
public interface DigestSource {
  /** Gives {@code sink} every row that touches the period. */
  void read(UsagePeriod period, Consumer<UsageFact> sink);

  /** Whether a job started in {@code period}, which can lie in this host's future. */
  boolean hasJobStartedIn(UsagePeriod period);

  /** Leaves out the jobs of which nothing more can be learnt. */
  Map<UsageFact, ListedJob> describe(List<UsageFact> jobs);
}
