package jobstats.insight.usage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the reader of an answer has to know, in whole sentences.
 *
 * @param gaps what the figures lack, or may lack
 * @param narrowing why it has fewer jobs than were asked for, if the asker may not see them all
 */
public record Caveats(List<String> gaps, Optional<String> narrowing) {
  public static final Caveats NONE = new Caveats(List.of(), Optional.empty());

  /** sacct knows nothing of {@code server.account_managers}. */
  public static final String NARROWED_BY_SLURM =
      "This answer was narrowed: these are your own jobs, and those of any account that you"
          + " coordinate in Slurm. Its PrivateData hides the others.";

  public List<String> sentences() {
    return Stream.concat(gaps.stream(), narrowing.stream()).toList();
  }
}
