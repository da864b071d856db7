package jobstats.insight.workload;

/**
 * One user's runs of the same work. Runs with equal workloads are advised on, compared and added up
 * together.
 *
 * @param name the process, rule, directory or job name; the user's own text, unescaped
 * @param workflow for a Snakemake rule, its Snakefile or else its directory; empty for other kinds
 */
public record Workload(long uid, Kind kind, String name, String workflow) {
  public Workload(long uid, Kind kind, String name) {
    this(uid, kind, name, "");
  }

  /** What submitted the jobs. */
  public enum Kind {
    NEXTFLOW("Nextflow process"),
    SNAKEMAKE("Snakemake rule"),
    SUBMITIT("submitit program"),
    DASK("Dask cluster"),
    /** A site's pattern matched. */
    PATTERN("workload"),
    SCRIPT("script");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }

    public String noun() {
      return noun;
    }

    /** Whether it is a step that a workflow manager knows by this name. */
    public boolean isTask() {
      return this == NEXTFLOW || this == SNAKEMAKE;
    }

    /** Whether all its jobs have one job name. */
    public boolean hasOneName() {
      return !isTask() && this != PATTERN;
    }
  }

  /** Such as {@code Nextflow process BWA_MEM}, or {@code Snakemake rule sort of /w/Snakefile}. */
  public String words() {
    return kind.noun + " " + name + (workflow.isEmpty() ? "" : " of " + workflow);
  }

  /**
   * Whether Nextflow may apply a selector for this process to {@code other}. It tries a process's
   * declared and simple names too, so TRIM selects QC:TRIM, and TRIM included as TRIM_LONG.
   */
  public boolean maySelect(Workload other) {
    return kind == Kind.NEXTFLOW
        && other.kind == kind
        && other.uid == uid
        && (other.name.endsWith("_" + name)
            || (!name.contains("_")
                && (other.name.startsWith(name + "_") || other.name.contains("_" + name + "_"))));
  }
}
