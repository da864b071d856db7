package jobstats.core.series;

import java.util.Collection;
import jobstats.core.job.Sluid;

/** How an exporter's series are tied to jobs. */
public sealed interface Ownership {
  /** The series carry the job's id. */
  sealed interface Labelled extends Ownership {
    String label();

    /** The job's number or SLUID; empty for a series that is no job's. */
    String idOf(Series series);

    /** {@code selector}, narrowed to the jobs with these ids. */
    Selector narrow(Selector selector, Collection<String> ids);
  }

  /** A label's value is the id. */
  record Label(String label) implements Labelled {
    @Override
    public String idOf(Series series) {
      return series.label(label);
    }

    @Override
    public Selector narrow(Selector selector, Collection<String> ids) {
      return selector.oneOf(label, ids);
    }
  }

  /** A label holds a cgroup's path, which ends with {@code job_ID} or a SLUID. */
  record CgroupPath(String label) implements Labelled {
    private static final String PREFIX = "job_";

    @Override
    public String idOf(Series series) {
      String path = series.label(label);
      String name = path.substring(path.lastIndexOf('/') + 1);
      return name.startsWith(PREFIX)
          ? name.substring(PREFIX.length())
          : Sluid.parse(name).orElse("");
    }

    @Override
    public Selector narrow(Selector selector, Collection<String> ids) {
      return selector.matches(label, ".*/(" + PREFIX + ")?(" + Selector.anyOf(ids) + ")");
    }
  }

  /** The value of {@code metric} is the id of the job that holds the GPU. */
  record Value(String metric) implements Ownership {}

  /** Another exporter has a series of {@code metric} for each GPU of each {@code job}. */
  record Flag(String metric, Label job) implements Ownership {}
}
