package jobstats.insight.waiting;

import java.util.List;
import java.util.stream.Stream;

/**
 * Why a job waits.
 *
 * @param details sentences on what lies behind it, besides the limits
 * @param advice empty if there is nothing to do
 */
public record WaitCause(
    String words, List<WaitLimit> limits, List<String> details, Outlook outlook, String advice) {
  static WaitCause of(String words, Outlook outlook, String advice) {
    return new WaitCause(words, List.of(), List.of(), outlook, advice);
  }

  WaitCause with(List<String> more) {
    return new WaitCause(
        words, limits, Stream.concat(details.stream(), more.stream()).toList(), outlook, advice);
  }

  WaitCause withLimits(List<WaitLimit> found) {
    return new WaitCause(words, found, details, outlook, advice);
  }

  /** The limits and the details. */
  public List<String> sentences() {
    return Stream.concat(limits.stream().map(WaitLimit::words), details.stream()).toList();
  }
}
