package jobstats.web.job;

import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.web.identity.Visibility;

/**
 * Which jobs a viewer asks for.
 *
 * @param namePart empty for any name
 */
public record Search(String cluster, Visibility visibility, JobQuery query, String namePart) {
  public Search withScope(JobScope scope) {
    return new Search(cluster, visibility, query.withScope(scope), namePart);
  }

  /** Whether it names no user, and so may have very many jobs. */
  public boolean isOfEveryone() {
    return query.scope().users().isEmpty();
  }
}
