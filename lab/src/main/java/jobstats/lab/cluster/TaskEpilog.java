package jobstats.lab.cluster;

/** Turns the banner on, as a site does. */
public final class TaskEpilog {
  private TaskEpilog() {}

  /** Has Slurm run the banner of {@code site} after every task. */
  public static void install(Lab lab, Site site) {
    try {
      Files.writeString(Path.of(lab.variable("SLURM_CONF")), "TaskEpilog=" + site.bin("jobstats-banner") + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw Failure.of("cannot add to the lab's slurm.conf", e);
    }
    lab.run("scontrol", "reconfigure").checked();
  }
}
