package jobstats.node.gpu;

import java.util.List;
import java.util.Optional;
import jobstats.node.cgroup.LiveJob;

/**
 * A job that holds a GPU.
 *
 * @param uid empty if it is not known
 * @param live empty if only a prolog's file names the job
 */
public record Holder(String number, String uid, Optional<LiveJob> live) {
  private static final Holder NOBODY = new Holder("", "", Optional.empty());

  /** A GPU that is free has its series too, with empty labels. */
  public static List<Holder> orNobody(List<Holder> holders) {
    return holders.isEmpty() ? List.of(NOBODY) : holders;
  }

  boolean is(LiveJob job) {
    return live.filter(own -> own.since() == job.since() && own.id().equals(job.id())).isPresent();
  }
}
