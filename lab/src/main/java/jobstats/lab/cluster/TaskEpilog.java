package jobstats.lab.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import jobstats.core.fault.Failure;

/** Turns the banner on, as a site does. */
public final class TaskEpilog {
  private TaskEpilog() {}

  /** Has Slurm run the banner of {@code site} after every task. */
  public static void install(Lab lab, Site site) {
    try {
      Files.writeString(
          Path.of(lab.variable("SLURM_CONF")),
          "TaskEpilog=" + site.bin("jobstats-banner") + "\n",
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw Failure.of("cannot add to the lab's slurm.conf", e);
    }
    lab.run("scontrol", "reconfigure").checked();
  }
}
